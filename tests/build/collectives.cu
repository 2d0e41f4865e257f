// Instantiates every collective, and every kind of group, from <cohort/coop.hpp> alone. It is compiled by nvcc for each
// architecture and by NVRTC, and never run.
#include <cohort/coop.hpp>

namespace co = cohort;

struct pair {
  int a, b;
};

template <class Group, class... Options>
__device__ float fold(Group group, float x, Options... options) {
  return co::reduce(group, x, co::minimum, options...) + co::inclusive_sum(group, x, options...);
}

extern "C" __global__ void in_groups(float* values, void* scratch, int scratch_bytes) {
  const auto block = co::this_block();
  float x = values[block.rank()];
  x = fold(co::this_thread(), x);
  x = fold(co::partition<5>(co::this_warp()), x);
  x = fold(co::partition<64>(co::this_block<256>()), x);
  x = fold(co::partition<96>(block), x);
  x = fold(co::this_cluster(), x);
  values[block.rank()] = fold(co::this_grid(), x, co::scratch{scratch, scratch_bytes});
}

extern "C" __global__ void with_options(int* values, int count) {
  const auto block = co::this_block<128>();
  const co::valid some{count};
  const auto x = co::exchange<co::blocked>(block, co::load<8, co::striped>(block, values, some, co::fill{0}));
  const auto pairs = co::transform(x, [](int v) { return pair{v, -v}; });
  const auto later = [](pair first, pair then) { return pair{first.a + then.a, then.b}; };
  const auto scan = co::exclusive_scan(block, pairs, later, some, co::init{pair{}}, co::reverse, co::with_aggregate);
  const co::prefix carry{[&](int total) { return total + scan.aggregate.a; }};
  co::store(block, values, co::inclusive_sum(block, x, carry, co::restart_at{x}));

  auto counts = co::histogram<256>(block, x, some);
  counts += co::histogram<256>(block, x, co::algorithm::sort, co::bins_per_thread<2>);
  if (const auto total = co::sum_to_root(block, counts, co::accumulate<long long>)) values[*total] = scan.values[0].b;
}

// One item a thread, because this file is compiled six times.
extern "C" __global__ void rearranging(int* values, int count) {
  const auto block = co::this_block<64>();
  const auto warp = co::partition<32>(block);
  int x = values[block.rank()];
  x = co::shift(block, co::scatter(warp, x, x), co::broadcast(block, x, count));
  x = co::sum_each(warp, co::adjacent_difference(warp, x, co::reverse, co::edge{1}));
  x = co::compact(warp, x, co::head_flags(warp, x)).values;
  x = co::radix_rank<6>(block, x, co::with_counts).starts[0] + co::radix_rank<3>(co::partition<5>(warp), x);
  const auto sorted = co::sort_by_key(block, x, count, co::key_bits{0, count});
  x = co::top_k_by_key(block, sorted.keys, x, co::argmax(warp, x).index).values;
  values[block.rank()] = co::run_length_decode<1>(warp, x, sorted.values).window(count).values[0];
}
