// The `segmented` suite: segmented reduce over every shape, beside CUB's.
#include <cmath>
#include <cstdint>
#include <cub/device/device_segmented_reduce.cuh>
#include <cuda/functional>
#include <cuda/std/functional>
#include <type_traits>

#include "case.hpp"

namespace bench {
namespace {

struct no_peer {};

template <class In, class Offset, class Out, class Make, class Op, class PeerOp>
void add(case_list& cases, const std::string& kind, int log_items, const std::string& shape, Make make, Op op,
         PeerOp peer_op, Out init) {
  const session& run = cases.run;
  cases.add(kind + '/' + power_name(log_items) + '/' + shape, [=, &run](const std::string& name) {
    const auto host_offsets = make_offsets(shape, 1 << log_items, run.real_shapes);
    return [=, &run, expected = reduce_serially(host_offsets, make, op, init),
            typed_offsets = std::vector<Offset>(host_offsets.begin(), host_offsets.end())] {
      const auto values = hashed<In>(1 << log_items, make);
      const co::buffer offsets{typed_offsets};
      timed_case times{run, name, expected, bytes_of(values, offsets)};
      times.ours(co::device::segmented_reduce, values, offsets, times.out, op, co::init{init});
      if constexpr (!std::is_same_v<PeerOp, no_peer>) {
        times.cub([&](void* workspace, std::size_t& bytes) {
          return cub::DeviceSegmentedReduce::Reduce(workspace, bytes, values.data(), times.out.data(), times.out.size(),
                                                    offsets.data(), offsets.data() + 1, peer_op, init);
        });
      }
      times.record();
    };
  });
}

void run_segmented(const session& run) {
  std::vector<std::string> shapes = synthetic_shapes();
  for (const auto& real : run.real_shapes) shapes.push_back(real.first);

  case_list cases{run};
  const cuda::std::plus<> sum;
  for (const int log_items : {28, 22}) {
    for (const auto& shape : shapes)
      add<int, int>(cases, "i32_sum", log_items, shape, small_number<int>{}, co::plus, sum, 0);
  }
  for (const auto& shape : telling_shapes(run)) {
    add<float, int>(cases, "f32_sum", 28, shape, small_number<float>{}, co::plus, sum, 0.0F);
    add<float, int>(cases, "f32_max", 28, shape, fraction{}, co::maximum, cuda::maximum<>{}, -INFINITY);
    add<double, int>(cases, "f64_sum", 28, shape, small_number<double>{}, co::plus, sum, 0.0);
    add<int, long long>(cases, "i32_sum_offsets64", 28, shape, small_number<int>{}, co::plus, sum, 0);
    add<std::uint8_t, int>(cases, "u8_to_u32_sum", 28, shape, small_number<std::uint8_t>{}, co::plus, sum, 0U);
    add<affine, int>(cases, "affine", 28, shape, odd_affine{}, compose{}, no_peer{}, affine{1, 0});
  }
  cases.finish();
}

const suite segmented_suite{"segmented", run_segmented};

}  // namespace

void add_small_segments(case_list& cases) {
  const auto add_sum = [&](int log_items, const char* shape) {
    add<int, int>(cases, "i32_sum", log_items, shape, small_number<int>{}, co::plus, cuda::std::plus<>{}, 0);
  };
  for (const int log_items : {16, 18, 20, 22, 24}) {
    for (const char* shape : {"fixed_4096", "uniform_64", "uniform_1024", "uniform_8192", "one_segment"})
      add_sum(log_items, shape);
  }
  add_sum(28, "fixed_4096");
}

}  // namespace bench
