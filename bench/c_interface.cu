// The `c` suite: libcohort's plans beside the same calls in C++.
#include <cohort/cohort.h>

#include <stdexcept>

#include "device/case.hpp"

namespace bench {
namespace {

void must(cohort_status status) {
  if (status != COHORT_OK) throw std::runtime_error{cohort_message()};
}

template <class T, class Make, class Op>
void compare(const session& run, const std::string& kind, const std::string& shape, cohort_description description,
             Make make, Op op, T init) {
  const std::string name = kind + "/2^28/" + shape;
  if (!run.wants(name)) return;
  const auto host_offsets = make_offsets(shape, 1 << 28, run.real_shapes);
  const co::buffer expected{reduce_serially(host_offsets, make, op, init)};
  const auto values = hashed<T>(1 << 28, make);
  const co::buffer offsets{host_offsets};
  co::buffer<T> from_c(expected.size()), from_cpp(expected.size());

  description.segments = COHORT_OFFSETS;
  description.offset_type = COHORT_INT32;
  description.has_init = 1;
  cohort_plan* plan = nullptr;
  must(cohort_build(&description, &plan));
  cohort_arguments call{};
  call.values = {values.data(), values.size()};
  call.offsets = {offsets.data(), offsets.size()};
  call.out = {from_c.data(), from_c.size()};
  call.init = &init;
  must(cohort_required_workspace(plan, &call, &call.workspace_bytes));
  co::buffer<char> memory(call.workspace_bytes);
  call.workspace = memory.data();

  const double c_us = time_us([&] { must(cohort_run(plan, &call)); });
  const double cpp_us = time_us([&] {
    co::device::segmented_reduce(values, offsets, from_cpp, op, co::init{init},
                                 co::workspace{memory.data(), memory.size()});
  });
  cohort_destroy(plan);
  require(same_bits(from_c, expected) && same_bits(from_cpp, expected), name);
  run.record({name, c_us, read_floor_us(static_cast<double>(bytes_of(values, offsets, expected))), "cpp", cpp_us});
}

void run_c(const session& run) {
  cohort_description sums{}, maps{};
  sums.input_type = COHORT_FLOAT32;
  maps.input_type = COHORT_CUSTOM;
  maps.custom_size = sizeof(affine);
  maps.custom_alignment = alignof(affine);
  maps.op = {COHORT_SOURCE, "compose", R"(
    struct affine { unsigned a, b; };
    __device__ affine compose(affine first, affine then) { return {first.a * then.a, first.b * then.a + then.b}; })",
             0};
  for (const auto& shape : telling_shapes(run)) {
    compare(run, "segmented_sum/f32", shape, sums, small_number<float>{}, co::plus, 0.0F);
    compare(run, "segmented_user_operator", shape, maps, odd_affine{}, compose{}, affine{1, 0});
  }
}

const suite c_suite{"c", run_c};

}  // namespace
}  // namespace bench
