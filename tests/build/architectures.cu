// Reaches the parts of the target layer that differ between architectures.
#include <cohort/cohort.hpp>

namespace co = cohort;

template <class Group, class... Options>
__device__ void reduce_and_scan(Group group, int* values, Options... options) {
  const int x = values[group.rank()];
  values[group.rank()] = co::reduce(group, x, co::maximum, options...) + co::exclusive_sum(group, x, options...);
}

__global__ void every_group(int* values, void* scratch, int scratch_bytes) {
  const auto block = co::this_block<256>();
  reduce_and_scan(co::this_warp(), values);
  reduce_and_scan(co::partition<5>(co::this_warp()), values);
  reduce_and_scan(co::partition<64>(block), values);
  reduce_and_scan(block, values);
  reduce_and_scan(co::this_cluster(), values);
  reduce_and_scan(co::this_grid(), values, co::scratch{scratch, scratch_bytes});
}

__global__ void count_samples(const int* samples, unsigned* counts) {
  const auto block = co::this_block<128>();
  co::store(block, counts, co::histogram<256>(block, co::load<4>(block, samples)));
}

void sum_segments(const co::buffer<int>& values, const co::buffer<int>& offsets, co::buffer<int>& sums) {
  co::device::segmented_reduce(values, offsets, sums, co::plus, co::checked);
}

void run_the_others(const co::buffer<float>& values, co::buffer<float>& out, co::buffer<int>& counts) {
  co::device::reduce(values, out, co::plus, co::reproducible);
  co::device::inclusive_scan(values, out, co::plus);
  co::device::histogram(values, counts, co::even{0, 1});
}

void select_and_group(const co::buffer<int>& keys, co::buffer<int>& out, co::buffer<int>& more,
                      co::buffer<int>& count) {
  co::device::select(keys, keys, out, count);
  co::device::reduce_by_key(keys, keys, out, more, count, co::plus);
  co::device::group_by(keys, out, more);
}

// A scatter also starts the kernels that gather rows.
void scatter_and_spread(const co::buffer<float>& values, const co::buffer<int>& keys, co::buffer<float>& out) {
  co::device::scatter_reduce(values, keys, out, co::plus, co::columns{4});
  co::device::segmented_softmax(values, keys, out);
  co::device::expand(values, keys, out, co::columns{4});
}
