// Each case is a mistake in a kernel, beside the one line that the compiler must say about it.
#include <cohort/coop.hpp>

namespace co = cohort;

__global__ void kernel(int* data) {
  const auto block = co::this_block<128>();
  const auto x = co::load<4>(block, data);
  const auto stripes = co::load<4, co::striped>(block, data);
  const auto first = [](int a, int /*b*/) { return a; };
  alignas(16) __shared__ unsigned char few_bytes[16];

#if defined(WRONG_OPTION)  // cohort: co::reverse does not apply to this call
  co::sum(block, x, co::reverse);
#elif defined(REPEATED_OPTION)   // cohort: co::valid is given more than once
  co::sum(block, x, co::valid{1}, co::valid{2});
#elif defined(NOT_AN_OPTION)     // cohort: an extra argument is not an option
  co::sum(block, x, 5);
#elif defined(NO_OPERATOR)       // cohort: the operator is missing; it comes before the options
  co::reduce(block, x, co::valid{3});
#elif defined(NO_SCAN_OPERATOR)  // cohort: the operator is missing; it comes before the options
  co::inclusive_scan(block, x, co::reverse, co::init{1});
#elif defined(STRIPED_SCAN)      // cohort: a scan needs blocked items; convert them with exchange<blocked>()
  co::inclusive_sum(block, stripes);
#elif defined(NO_START)          // cohort: an exclusive scan needs co::init, co::prefix or an operator with an identity
  co::exclusive_scan(block, x, first);
#elif defined(INIT_AND_PREFIX)   // cohort: a scan takes co::init or co::prefix, not both
  co::inclusive_sum(block, x, co::init{1}, co::prefix{[](int total) { return total; }});
#elif defined(CHAIN_TYPE)        // cohort: a chain must hold the type in which the scan computes
  co::inclusive_sum(block, x, co::prefix{co::chain_link<float>{}});
#elif defined(CHAIN_START)     // cohort: an exclusive scan along a chain needs co::init or an operator with an identity
  co::exclusive_scan(block, x, first, co::prefix{co::chain_link<int>{}});
#elif defined(CHAIN_GROUP)     // cohort: a tile of a chain belongs to a block or a part of one, of at least 32 threads
  co::chained_prefix(co::this_thread(), co::chain_link<int>{}, 1, co::plus);
#elif defined(STREAM_SCRATCH)  // cohort: a stream keeps its tile between calls, so it needs co::scratch
  co::stream<4>(block, data, 1000);
#elif defined(STREAM_GROUP)    // cohort: a stream needs a group of whole warps within a block, whose size is known
  co::stream<4>(co::this_block(), data, 1000, co::scratch{data, 1000});
#elif defined(WRONG_FLAGS)     // cohort: co::restart_at needs one blocked flag for each item
  co::inclusive_sum(block, x, co::restart_at{true});
#elif defined(POINTER_TO_FLAGS)      // cohort: co::restart_at takes the thread's flags, not a pointer to them
  co::inclusive_sum(block, 1, co::restart_at{data});
#elif defined(PREDICATE_AS_FLAGS)    // cohort: co::restart_at takes flags that convert to bool; for a predicate
  co::inclusive_sum(block, x, co::restart_at{[](int v) { return v > 0; }});
#elif defined(WIDE_PART_OF_WARP)     // cohort: a warp splits into parts of 1 to 32 threads
  co::partition<33>(co::this_warp());
#elif defined(ODD_PART_OF_BLOCK)     // cohort: a block splits by a power of two or a multiple of 32
  co::partition<48>(block);
#elif defined(EMPTY_PART)            // cohort: a block splits by a power of two or a multiple of 32
  co::partition<0>(block);
#elif defined(PART_OF_GRID)          // cohort: a cluster or grid does not split
  co::partition<32>(co::this_grid());
#elif defined(HUGE_BLOCK)            // cohort: a block has 1 to 1024 threads
  co::this_block<2048>();
#elif defined(SMALL_SCRATCH)         // cohort: the scratch array is smaller than required_scratch says
  co::inclusive_sum(block, x, co::scratch{few_bytes});
#elif defined(HUGE_SCRATCH)          // cohort: automatic scratch would pass 48 KiB
  co::exchange<co::striped>(block, co::items<int, 128>{});
#elif defined(GRID_WITHOUT_SCRATCH)  // cohort: a grid needs co::scratch in global memory
  co::sum(co::this_grid(), x);
#elif defined(GRID_WITHOUT_BLOCKS)   // cohort: required_scratch for a grid takes the number of blocks
  co::required_scratch<co::grid, int>(co::sum);
#elif defined(FLOAT_SAMPLES)         // cohort: a histogram's samples are integer bin indices
  co::histogram<8>(block, 0.5F);
#elif defined(FEW_COUNTERS)          // cohort: co::bins_per_thread is too small to cover the bins
  co::histogram<256>(block, x, co::bins_per_thread<1>);
#elif defined(HISTOGRAM_OF_CLUSTER)  // cohort: histogram works within a block
  co::histogram<8>(co::this_cluster(), x);
#elif defined(EXCHANGE_IN_CLUSTER)   // cohort: exchange works within a block
  co::exchange<co::striped>(co::this_cluster(), x);
#endif
}
