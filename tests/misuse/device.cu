// Each case is one misuse of a device-wide algorithm, and the line that it must draw.
#include <vector>

#include <cohort/cohort.hpp>

namespace co = cohort;

struct first {
  __device__ int operator()(int a, int /*b*/) const { return a; }
};

template <class Policy, int Threads, int Items>
struct tiles {
  constexpr Policy operator()(co::problem /*p*/) const { return {.block_threads = Threads, .items_per_thread = Items}; }
};

struct alignas(256) aligned_key {
  int number;
  __device__ bool operator<(const aligned_key& other) const { return number < other.number; }
};

template <int Size, int Align>
void scan_records() {
  struct alignas(Align) record {
    char bytes[Size];
  };
  co::buffer<record> records(1);
  co::device::inclusive_scan(records, records, [] __device__(record a, record /*b*/) { return a; });
}

void misuse(const co::buffer<int>& values, co::buffer<int>& out, [[maybe_unused]] co::buffer<float>& floats) {
  namespace device = co::device;
#if defined(NO_START)  // cohort: the input may be empty, so a reduce needs co::init or an operator with an identity
  device::reduce(values, out, first{});
#elif defined(EXCLUSIVE_WITHOUT_START)  // cohort: an exclusive scan needs co::init or an operator with an identity
  device::exclusive_scan(values, out, first{});
#elif defined(WRONG_OPTION)             // cohort: co::reverse does not apply to this call
  device::reduce(values, out, co::plus, co::reverse);
#elif defined(REPRODUCIBLE_MAXIMUM)     // cohort: co::reproducible is for co::plus on floats and doubles
  device::reduce(values, floats, co::maximum, co::reproducible);
#elif defined(SELECTOR_WITH_STATE)      // cohort: a selector is stateless
  struct stateful : tiles<co::reduce_policy, 128, 4> {
    int threads = 64;
  };
  device::reduce(values, out, co::plus, co::tune{stateful{}});
#elif defined(FLOAT_INDICES)            // cohort: argmin and argmax write indices, so out holds integers
  device::argmin(values, floats);
#elif defined(FLOAT_SAMPLES)      // cohort: samples are integer bin indices, unless co::even or co::edges is given
  device::histogram(floats, out);
#elif defined(OTHER_POLICY)       // cohort: the selector in co::tune does not give this algorithm's policy
  device::reduce(values, out, co::plus, co::tune{tiles<co::scan_policy, 128, 4>{}});
#elif defined(PARTIAL_WARP)       // cohort: a policy's block_threads is a multiple of 32, up to 1024
  device::reduce(values, out, co::plus, co::tune{tiles<co::reduce_policy, 100, 4>{}});
#elif defined(NO_ITEMS)           // cohort: every number in a policy is at least 1
  device::histogram(values, out, co::tune{tiles<co::histogram_policy, 128, 0>{}});
#elif defined(LONG_ROW)           // cohort: a policy has at most 64 items or segments per thread
  device::inclusive_scan(values, out, co::plus, co::tune{tiles<co::scan_policy, 32, 65>{}});
#elif defined(LARGE_TILE)         // cohort: the policy's tile does not fit in shared memory
  device::segmented_reduce(values, values, out, co::plus, co::tune{tiles<co::segmented_reduce_policy, 1024, 16>{}});
#elif defined(LARGE_ITEM)         // cohort: an item, accumulator or output is too large for shared memory
  scan_records<4096, 4>();
#elif defined(ALIGNED_ITEM)       // cohort: an item, accumulator or output may be aligned to at most 128 bytes
  scan_records<256, 256>();
#elif defined(ALIGNED_SORT)       // cohort: a key may be aligned to at most 128 bytes
  co::buffer<aligned_key> keys(1);
  device::sort(keys, keys);
#elif defined(ALIGNED_TOP_K)      // cohort: a key may be aligned to at most 128 bytes
  co::buffer<aligned_key> keys(1);
  device::top_k(keys, 1, keys, out);
#elif defined(ALIGNED_MERGE)      // cohort: a key may be aligned to at most 128 bytes
  co::buffer<aligned_key> keys(1);
  device::merge(keys, keys, keys);
#elif defined(ALIGNED_SEARCH)     // cohort: a key may be aligned to at most 128 bytes
  co::buffer<aligned_key> keys(1);
  device::lower_bound(keys, keys, out);
#elif defined(ROWS_BY_PREDICATE)  // cohort: rows are kept by flags; make those with co::tabulated(rows, f)
  device::select(values, [] __device__(int x) { return x > 0; }, out, out, co::columns{2});
#elif defined(HOST_FLAGS)         // cohort: keep is a predicate object, or an array of flags in device memory
  device::select(values, std::vector<char>(3), out, out);
#elif defined(FLOAT_COUNT)        // cohort: a count, lengths, an order and offsets are arrays of integers
  device::unique(values, out, floats);
#elif defined(FLOAT_IDS)          // cohort: ids are integers
  device::group_by(floats, out, out);
#elif defined(REDUCE_OVER_RUNS)   // cohort: co::runs is for the segmented scans; to fold runs, call reduce_by_key
  device::segmented_reduce(values, co::runs{values}, out, co::plus);
#elif defined(WEIGHTED_MAXIMUM)   // cohort: co::weights is for co::plus and co::mean
  device::reduce(values, out, co::maximum, co::weights{values});
#elif defined(MEAN_WITH_INIT)     // cohort: a mean, a variance or a logsumexp takes co::if_empty, and no co::init
  device::reduce(values, floats, co::mean, co::init{0});
#elif defined(INTEGER_MEAN)       // cohort: the output of a mean, a variance or a logsumexp holds floats
  device::reduce(values, out, co::mean);
#elif defined(GROUPED_SCAN)       // cohort: co::grouped is not for scans and sorts, which need their rows in order
  device::segmented_inclusive_scan(values, co::grouped{values, values}, out, co::plus);
#else
  device::reduce(values, out, first{}, co::init{0}, co::tune{tiles<co::reduce_policy, 128, 4>{}});
#endif
}
