// What cohort::sim_checks reports, and how a kernel's failure reaches the runtime API.
#include <cohort/device/reduce.hpp>
#include <cohort/host/launch.hpp>
#include <cstring>
#include <vector>

#include "support.hpp"

namespace co = cohort;

namespace {

template <class Call>
std::string error_of(Call call) {
  try {
    call();
  } catch (const co::error& error) {
    return error.what();
  }
  return "";
}

template <class T>
void take(int /*first*/, T /*second*/) {}

template <class T>
std::string report_on(const T& argument) {
  return error_of([&] { co::launch({}, take<T>, 0, argument); });
}

void copy_vectors(const float* in, float* out, int in_shift, int out_shift) {
  const bool errs = blockIdx.x == 1 && threadIdx.x == 5;
  const unsigned at = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  const float4 four = *reinterpret_cast<const float4*>(in + at + (errs ? in_shift : 0));
  *reinterpret_cast<float4*>(out + at + (errs ? out_shift : 0)) = four;
}

TEST(Alignment, AVectorAccessNamesItsThreadAndLine) {
  co::buffer<float> in(64), out(64);
  const auto copy = [&](int in_shift, int out_shift) {
    return error_of(
        [&] { co::launch({.grid = 2, .block = 8}, copy_vectors, in.data(), out.data(), in_shift, out_shift); });
  };
  for (const std::string& report : {copy(1, 0), copy(0, 2)}) {
    expect_report(report, {"launch ", "block (1, 0, 0), thread (5, 0, 0): misaligned address", "a multiple of 16"});
#if !defined(__clang__)
    expect_report(report, {"float4", "checks_test.cpp:"});
#endif
  }
  EXPECT_EQ(copy(0, 0), "");
}

TEST(Alignment, CoversSharedMemoryAndScalarsButNotHostCode) {
  const auto read_int = [](const char* bytes) { return *reinterpret_cast<const int*>(bytes); };
  const auto in_shared = [&] {
    __shared__ __align__(16) char bytes[8];
    bytes[0] = static_cast<char>(read_int(bytes + threadIdx.x));
  };
  expect_report(launch({.block = 2}, in_shared), {"thread (1, 0, 0): misaligned address", "a multiple of 4"});
  alignas(4) const char on_host[8]{};
  EXPECT_EQ(read_int(on_host + 1), 0);
}

void stage_vectors(float4* out) {
  __shared__ char flag;
  __shared__ float staged[8];
  staged[4] = flag = 1;
  *out = *reinterpret_cast<const float4*>(staged + 4);
}

TEST(Alignment, ASharedArrayStartsWhereVectorsMay) {
  co::buffer<float4> out(1);
  EXPECT_EQ(error_of([&] { co::launch({}, stage_vectors, out.data()); }), "");
}

TEST(HostPointers, AreReportedWithTheirArgument) {
  int on_stack = 0;
  std::vector<int> small(4), large(1 << 20);
  for (int* pointer : {&on_stack, small.data(), large.data() + 5}) {
    expect_report(report_on(pointer),
                  {"launch ", "illegal address: argument 2 points to host memory", "COHORT_SIM_HOST_POINTERS=allow"});
  }
  const scoped_variable allowed{"COHORT_SIM_HOST_POINTERS", "allow"};
  EXPECT_EQ(report_on(&on_stack), "");
}

__device__ int symbol[4];

TEST(HostPointers, AreNotWhatAGpuReaches) {
  co::buffer<int> device(4);
  int *managed = nullptr, *pinned = nullptr;
  std::vector<int> registered(4);
  ASSERT_EQ(cudaMallocManaged(&managed, 16), cudaSuccess);
  ASSERT_EQ(cudaMallocHost(&pinned, 16), cudaSuccess);
  ASSERT_EQ(cudaHostRegister(registered.data(), 16, 0), cudaSuccess);
  for (int* first : {device.data(), managed, pinned, registered.data(), +symbol}) {
    for (const int offset : {0, 3, 4}) EXPECT_EQ(report_on(first + offset), "");
  }
  EXPECT_EQ(report_on<int*>(nullptr), "");
  EXPECT_EQ(report_on(&copy_vectors), "");
  EXPECT_EQ(cudaDeviceReset(), cudaSuccess);
  EXPECT_NE(report_on(registered.data()), "");
  EXPECT_EQ(report_on(device.data()), "");
}

struct base {
  char flag;
  const int* __restrict__ first;
};

struct nested : base {
  float scale;
  const int* more[2];
};

TEST(HostPointers, AreFoundInStructsViewsAndLambdas) {
  const co::buffer<int> device(4);
  const std::vector<int> host(4);
  const int *good = device.data(), *bad = host.data();
  const auto lambda = [](const int* pointer) { return [pointer] { return *pointer; }; };
  for (const std::string& report :
       {report_on(nested{{0, bad}, 1, {good, good}}), report_on(nested{{0, good}, 1, {good, bad}}),
        report_on(co::view{bad, 4}), report_on(lambda(bad)), report_on([&] { return good; })}) {
    expect_report(report, {"argument 2 holds a pointer to host memory"});
  }
  EXPECT_EQ(report_on(co::view{good, 4}) + report_on(lambda(good)), "");

  nested with_stale_padding{};
  std::memcpy(static_cast<void*>(&with_stale_padding), static_cast<const void*>(&bad), sizeof bad);
  EXPECT_EQ(report_on(with_stale_padding), "");
}

TEST(HostPointers, AreReportedInDeviceWideCalls) {
  std::vector host(100, 1);
  co::buffer in{host};
  co::buffer<int> out(1);
  const auto sum = [](int* from, int* to) {
    return error_of([&] { co::device::reduce(co::view{from, 100}, co::view{to, 1}, co::plus); });
  };
  expect_report(sum(host.data(), out.data()), {"cohort: reduce: ", "host memory"});
  expect_report(sum(in.data(), host.data()), {"cohort: reduce: ", "host memory"});
  EXPECT_EQ(sum(in.data(), out.data()), "");
  EXPECT_EQ(out.to_host(), std::vector{100});
}

void trap() { __trap(); }

TEST(Faults, ArePrintedAndGivenOnceByTheNextWait) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(cudaLaunchKernel(trap, 1, 1, nullptr), cudaSuccess);
  EXPECT_EQ(cudaPeekAtLastError(), cudaSuccess);
  EXPECT_EQ(cudaStreamSynchronize(nullptr), cudaErrorLaunchFailure);
  EXPECT_EQ(cudaGetLastError(), cudaErrorLaunchFailure);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  expect_report(testing::internal::GetCapturedStderr(), {"cohort: launch ", "__trap"});

  EXPECT_EQ(cudaLaunchKernel(trap, 1, 1, nullptr), cudaSuccess);
  expect_report(error_of([] { co::synchronize(); }), {"__trap"});
}

}  // namespace
