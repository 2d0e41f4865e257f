// Each case is a mistake with a rearranging collective, beside the one line that the compiler must say about it.
#include <cohort/coop.hpp>

namespace co = cohort;

struct point {
  int x, y;
};

__global__ void kernel(int* data) {
  const auto warp = co::this_warp();
  const co::items<int, 2> x{};

#if defined(ACROSS_BLOCKS)  // cohort: this collective works within a block, not across a cluster or grid
  co::compact(co::this_cluster(), x, x);
#elif defined(STRIPED_KEYS)      // cohort: this collective needs blocked items; convert them with exchange<blocked>()
  co::sort(warp, co::items<int, 2, co::striped>{});
#elif defined(UNEQUAL_PAYLOADS)  // cohort: the two payloads of this call must have the same size and layout
  co::sort_by_key(warp, x, 1);
#elif defined(NOT_A_FUNCTION)    // cohort: an extra argument is neither an option nor the call's one function
  co::sort(warp, x, 5);
#elif defined(NO_ORDER)          // cohort: these items have no operator<; pass a comparator
  co::sort(warp, point{});
#elif defined(NO_EQUALITY)       // cohort: these items have no operator==; pass a function that compares them
  co::head_flags(warp, point{});
#elif defined(NO_DIFFERENCE)     // cohort: these items have no operator-; pass a function of two items
  co::adjacent_difference(warp, point{});
#elif defined(TWO_DIRECTIONS)    // cohort: give co::ascending or co::descending, not both
  co::top_k(warp, x, 1, co::ascending, co::descending);
#elif defined(BITS_AND_COMPARATOR)  // cohort: co::key_bits needs integer or floating-point keys, and no comparator
  co::sort(warp, x, [](int a, int b) { return a < b; }, co::key_bits{0, 4});
#elif defined(HUGE_RADIX_SORT)      // cohort: a radix sort takes fewer than 65,536 items in a group
  co::sort(co::this_block<1024>(), co::items<char, 64>{}, co::scratch{nullptr, 0});
#elif defined(HUGE_SORT_BY_KEY)     // cohort: a sort with values takes at most 65,536 items in a group
  const co::items<char, 65> many{};
  co::top_k_by_key(co::this_block<1024>(), many, many, 1, co::scratch{nullptr, 0});
#elif defined(FLOAT_RANKS)          // cohort: a scatter's ranks are integers
  co::scatter(warp, 1, 0.5F);
#elif defined(FLOAT_POSITIONS)      // cohort: a gather's positions are integers
  co::gather(warp, 1, 0.5F);
#elif defined(NO_DISTANCE)          // cohort: rotate takes an integer distance after the payload
  co::rotate(warp, x, co::valid{3});
#elif defined(VOTE_OF_PREDICATE)    // cohort: any and all take the thread's flags; for a predicate
  co::any(warp, [](int v) { return v > 0; });
#elif defined(COMPARATOR_AS_KEY)  // cohort: co::by takes pointers to an item's fields, or functions that give its keys
  co::sort(warp, point{}, co::by{[](point a, point b) { return a.x < b.x; }});
#elif defined(BITS_OF_TWO_KEYS)   // cohort: co::key_bits applies to one key, not to several
  co::sort(warp, point{}, co::by{&point::x, &point::y}, co::key_bits{0, 4});
#elif defined(FLOAT_LENGTHS)      // cohort: the lengths of runs are integers
  co::run_length_decode<1>(warp, 1, 0.5F);
#elif defined(EACH_WITHOUT_OPERATOR)  // cohort: the operator is missing; it comes before the options
  co::reduce_each(warp, x, co::valid{3});
#elif defined(PREDICATE_AS_FLAGS)     // cohort: compact takes flags that convert to bool; for a predicate
  co::compact(warp, 1, [](int v) { return v > 0; });
#elif defined(POINTER_AS_FLAGS)       // cohort: compact takes the thread's flags, not a pointer to them
  co::compact(warp, x, data);
#elif defined(NO_FLAGS)               // cohort: the flags are missing; they come before the options
  co::compact(warp, 1, co::valid{3});
#elif defined(OPTION_AS_VALUES)       // cohort: the values are missing; they come after the keys
  co::sort_by_key(warp, 1, co::descending);
#elif defined(COMPARATOR_AS_VALUES)   // cohort: the values are missing; they come after the keys
  co::top_k_by_key(warp, 1, [](int a, int b) { return a < b; }, 1);
#elif defined(NO_K)                   // cohort: top_k takes an integer k after the keys
  co::top_k(warp, x, co::valid{3});
#elif defined(NO_VALUES_OR_K)         // cohort: top_k_by_key takes the values and then an integer k after the keys
  co::top_k_by_key(warp, x, 3, co::ascending);
#elif defined(NO_EDGE)                // cohort: the edge is missing; it comes before the options
  co::shift(warp, x, co::reverse);
#elif defined(NO_RANK)                // cohort: broadcast takes an integer rank after the payload
  co::broadcast(warp, x, co::scratch{data, 4});
#elif defined(NO_RANKS)               // cohort: a scatter's ranks are integers
  co::scatter(warp, x, co::valid{3});
#elif defined(EXCHANGE_OF_ARRAY)      // cohort: exchange takes co::items, whose type names their layout
  const int array[2]{};
  co::exchange<co::striped>(warp, array);
#elif defined(EMPTY_WINDOW)           // cohort: a window of run_length_decode needs at least one item per thread
  co::run_length_decode<0>(warp, x, x).window(0);
#elif defined(WIDE_DIGITS)            // cohort: radix_rank takes digits of 1 to 12 bits
  co::radix_rank<13>(co::this_block<32>(), x);
#elif defined(FLOAT_DIGITS)           // cohort: radix_rank takes integer digits; make them with co::transform
  co::radix_rank<4>(warp, 0.5F);
#elif defined(HUGE_RADIX_RANK)        // cohort: radix_rank takes fewer than 65,536 items in a group
  co::radix_rank<4>(co::this_block<1024>(), co::items<char, 64, co::warp_striped>{});
#elif defined(RANK_ACROSS_BLOCKS)     // cohort: this collective works within a block, not across a cluster or grid
  co::radix_rank<4>(co::this_grid(), x);
#elif defined(BINS_WITHOUT_COUNTS)    // cohort: radix_rank takes co::bins_per_thread only beside co::with_counts
  co::radix_rank<4>(warp, x, co::bins_per_thread<1>);
#elif defined(ORDERED_WARP_STRIPES)   // cohort: only built-in operators on numbers reduce warp-striped items
  co::reduce(warp, co::items<int, 2, co::warp_striped>{}, [](int a, int /*b*/) { return a; });
#else
  // These resemble the mistakes, but are right.
  co::sort_by_key(warp, 1, data);
  co::shift(warp, x, co::edge{1});
  co::compact(warp, 1, data);
  co::compact(warp, x, co::items<int*, 2>{});
#endif
}
