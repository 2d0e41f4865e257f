// Every kind of kernel that tests the bits of a word of flags. Its PTX is searched for what ptxas miscompiles.
#include <cohort/cohort.hpp>

namespace co = cohort;

template <int N, class T, class Op, class... Options>
__global__ void scan_with_restarts(T* values, const bool* flags, int count, Op op, Options... options) {
  const auto block = co::this_block<128>();
  const auto x = co::load<N>(block, values);
  const co::restart_at heads{co::load<N>(block, flags)};
  co::store(block, values, co::inclusive_scan(block, x, op, heads, options...));
  co::store(block, values + count, co::exclusive_scan(block, x, op, heads, co::valid{count}, options...));
  co::store(block, values - count, co::exclusive_scan(co::this_warp(), x, op, heads, options...));
}

template <class T, class Op>
void use_flags(co::buffer<T>& values, const co::buffer<int>& offsets, Op op) {
  using reversed = co::detail::bare<decltype(co::reverse)>;
  co::launch({}, scan_with_restarts<36, T, Op>, nullptr, nullptr, 0, op);
  co::launch({}, scan_with_restarts<12, T, Op, reversed>, nullptr, nullptr, 0, op, co::reverse);
  co::device::inclusive_scan(values, values, op, co::reverse);
  co::device::segmented_inclusive_scan(values, offsets, values, op, co::reverse);
  co::device::segmented_exclusive_scan(values, offsets, values, op);
  co::device::segmented_reduce(values, offsets, values, op, co::columns{8});
}

void use_flags(co::buffer<float>& floats, co::buffer<signed char>& bytes, const co::buffer<int>& offsets) {
  use_flags(floats, offsets, co::minimum);
  use_flags(bytes, offsets, co::plus);
}
