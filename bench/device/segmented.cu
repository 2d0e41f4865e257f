// The `segmented` suite: segmented reduce over every shape, beside CUB's.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_segmented_reduce.cuh>
#include <cuda/functional>
#include <cuda/std/functional>
#include <string>
#include <type_traits>
#include <vector>

#include <cohort/cohort.hpp>

#include "segmented_case.hpp"
#include "support/cub_version.hpp"
#include "support/cuda_check.hpp"
#include "support/peer.hpp"

namespace co = cohort;

namespace bench {
namespace {

struct no_peer {};

template <class In, class Offset, class Out, class Make, class Op, class PeerOp>
void measure(const session& run, const std::string& kind, int log_items, const std::string& shape, Make make, Op op,
             PeerOp peer_op, Out init) {
  const std::string name = kind + "/2^" + std::to_string(log_items) + '/' + shape;
  if (!run.wants(name)) return;
  const int items = 1 << log_items;
  const auto host_offsets = make_offsets(shape, items, run.real_shapes);
  const auto expected = reduce_serially(host_offsets, make, op, init);
  const auto values = hashed<In>(items, make);
  const co::buffer offsets{std::vector<Offset>(host_offsets.begin(), host_offsets.end())};
  co::buffer<Out> out(expected.size());

  const std::size_t input_bytes = values.size() * sizeof(In) + offsets.size() * sizeof(Offset);
  result row{.name = name, .floor_us = read_floor_us(static_cast<double>(input_bytes + out.size() * sizeof(Out)))};
  row.ours_us = time_ours(run, name, input_bytes, co::device::segmented_reduce, values, offsets, out, op, co::init{init});
  require(same_bits(out, expected), name);

  if constexpr (!std::is_same_v<PeerOp, no_peer>) {
    poison(out);
    row.peer = cub_name();
    row.peer_us = time_cub([&](void* workspace, std::size_t& bytes) {
      return cub::DeviceSegmentedReduce::Reduce(workspace, bytes, values.data(), out.data(), out.size(), offsets.data(),
                                                offsets.data() + 1, peer_op, init);
    });
    require(same_bits(out, expected), name + " with CUB");
  }
  run.record(row);
}

}  // namespace

void run_segmented(const session& run) {
  std::vector<std::string> shapes = synthetic_shapes();
  std::vector<std::string> other_types{"uniform_4096"};
  for (const auto& [name, lengths] : run.real_shapes) {
    shapes.push_back(name);
    other_types.push_back(name);
  }

  const cuda::std::plus<> add;
  for (const int log_items : {28, 22}) {
    for (const auto& shape : shapes) {
      measure<int, int>(run, "i32_sum", log_items, shape, small_number<int>{}, co::plus, add, 0);
    }
  }
  for (const auto& shape : other_types) {
    const small_number<float> floats;
    measure<float, int>(run, "f32_sum", 28, shape, floats, co::plus, add, 0.0F);
    measure<float, int>(run, "f32_max", 28, shape, floats, co::maximum, cuda::maximum<>{}, -INFINITY);
    measure<double, int>(run, "f64_sum", 28, shape, small_number<double>{}, co::plus, add, 0.0);
    measure<int, long long>(run, "i32_sum_offsets64", 28, shape, small_number<int>{}, co::plus, add, 0);
    measure<std::uint8_t, int>(run, "u8_to_u32_sum", 28, shape, small_number<std::uint8_t>{}, co::plus, add, 0U);
    measure<affine, int>(run, "affine", 28, shape, odd_affine{}, compose{}, no_peer{}, affine{1, 0});
  }
}

}  // namespace bench
