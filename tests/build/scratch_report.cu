// scratch_report.cmake holds ptxas's report on each kernel against the number of shared bytes that ends its name.
#include <cohort/coop.hpp>

namespace co = cohort;

template <class Group, class... Scratch>
__device__ void call_each(Group group, int* values, Scratch... scratch) {
  auto x = co::exchange<co::blocked>(group, co::load<4, co::striped>(group, values, scratch...), scratch...);
  x[0] += co::sum(group, x, scratch...) + co::reduce_to_root(group, x, co::maximum, scratch...).value_or(0);
  x = co::exclusive_sum(group, x, scratch...);
  auto counts = co::histogram<64>(group, x, scratch...);
  counts += co::histogram<64>(group, x, co::algorithm::sort, scratch...);
  co::store(group, values, counts, scratch...);
}

extern "C" __global__ void block_with_an_array_16384(int* values) {
  alignas(16) __shared__ unsigned char bytes[16384];
  call_each(co::this_block<256>(), values, co::scratch{bytes});
}

extern "C" __global__ void parts_with_dynamic_memory_0(int* values, int bytes) {
  const auto half = co::partition<128>(co::this_block<256>());
  call_each(half, values, co::scratch{co::dynamic_shared<char>() + half.index() * bytes, bytes});
}

extern "C" __global__ void cluster_with_dynamic_memory_0(int* values, int bytes) {
  *values = co::sum(co::this_cluster(), *values, co::scratch{co::dynamic_shared<char>(), bytes});
}

extern "C" __global__ void moves_and_warps_0(int* values) {
  const auto block = co::this_block<256>();
  co::store(block, values, co::inclusive_sum(co::this_warp(), co::load<16>(block, values)));
}
