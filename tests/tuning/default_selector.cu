// Every algorithm with no co::tune or, under TUNED, with a selector that only calls the default.
#include <cohort/cohort.hpp>

namespace co = cohort;

#if defined(TUNED)
template <auto Default>
struct same {
  constexpr auto operator()(co::problem p) const { return Default(p); }
};
#define OPTION(policy)            \
  co::tune {                      \
    same<co::default_##policy> {} \
  }
#else
#define OPTION(policy) \
  co::on { nullptr }
#endif

void run(const co::buffer<int>& values, co::buffer<int>& out) {
  co::device::reduce(values, out, co::plus, OPTION(reduce_policy));
  co::device::segmented_reduce(values, values, out, co::plus, OPTION(segmented_reduce_policy));
  co::device::inclusive_scan(values, out, co::plus, OPTION(scan_policy));
  co::device::histogram(values, out, OPTION(histogram_policy));
}
