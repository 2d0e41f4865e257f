#include <cohort/coop.hpp>

namespace co = cohort;

__global__ void scan_tiles(const int* in, int* out) {
  const auto block = co::this_block<256>();
  const unsigned tile = blockIdx.x * 1024;
  co::store(block, out + tile, co::exclusive_sum(block, co::load<4>(block, in + tile)));
}
