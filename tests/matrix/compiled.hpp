// A cell as a C++ call, which the compiler of this unit turns into kernels.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include <cohort/cohort.hpp>

#include "matrix/own_operators.hpp"
#include "matrix/runner.hpp"

namespace matrix {

namespace co = cohort;

template <type T>
auto example_of() {
  using word = co::detail::unsigned_of_size<T.word_bytes>;
  if constexpr (T.kind == kind::record) {
    return record<word, T.bytes / T.word_bytes>{};
  } else if constexpr (T.kind == kind::floating) {
    return std::get<T.bytes / 4>(std::tuple<__half, float, double>{});
  } else {
    return std::get<static_cast<int>(T.kind)>(std::tuple<bool, std::make_signed_t<word>, word, word, __nv_bfloat16>{});
  }
}

template <type T>
using real_type = decltype(example_of<T>());

struct own_operator {
  template <class T>
  __device__ T operator()(const T& first, const T& then) const {
    return own(first, then);
  }
};

template <type T>
auto view_of(const cohort_input& array) {
  return co::view{static_cast<const real_type<T>*>(array.data), array.count};
}

// A tuple of what make() gives, or an empty one.
template <bool Wanted, class Make>
auto only_if(Make make) {
  if constexpr (Wanted) {
    return std::tuple{make()};
  } else {
    return std::tuple{};
  }
}

template <cell C>
auto algorithm_of() {
  namespace device = co::device;
  constexpr auto place = static_cast<int>(C.call);
  if constexpr (C.form == form::whole) {
    return std::get<place>(std::tuple{device::reduce, device::inclusive_scan, device::exclusive_scan, device::argmin,
                                      device::argmax, device::histogram});
  } else {
    return std::get<place>(std::tuple{device::segmented_reduce, device::segmented_inclusive_scan,
                                      device::segmented_exclusive_scan, device::segmented_argmin,
                                      device::segmented_argmax});
  }
}

template <cell C>
void run_compiled(const cohort_arguments& given, std::size_t columns) {
  using result = real_type<C.result()>;
  const auto offsets = view_of<C.offset()>(given.offsets);
  const auto* range = static_cast<const real_type<C.edge()>*>(given.range);
  const std::tuple operators{co::plus,    co::multiplies, co::minimum, co::maximum,
                             co::bit_and, co::bit_or,     co::bit_xor, own_operator{}};
  std::apply(
      algorithm_of<C>(),
      std::tuple_cat(
          std::tuple{view_of<C.type>(given.values)},
          only_if < C.form == form::offsets || C.form == form::long_offsets > ([&] { return offsets; }),
          only_if < C.form == form::fixed_size > ([&] { return co::fixed_size{given.segment_size}; }),
          only_if < C.form == form::bounds > ([&] { return co::bounds{offsets, view_of<C.offset()>(given.ends)}; }),
          std::tuple{co::view{static_cast<result*>(given.out.data), given.out.count}},
          only_if<C.is_fold()>([&] { return std::get<static_cast<int>(C.op) % 8>(operators); }),
          only_if < C.op == op::even > ([&] { return co::even{range[0], range[1]}; }),
          only_if < C.op == op::edges > ([&] { return co::edges{view_of<C.edge()>(given.edges)}; }),
          only_if<C.has_init>([&] { return co::init{*static_cast<const result*>(given.init)}; }),
          only_if<C.has_columns>([&] { return co::columns{columns}; }), only_if<C.reverse>([] { return co::reverse; }),
          only_if<C.is_reproducible>([] { return co::reproducible; })));
}

template <std::uint64_t Seed>
inline constexpr cell_list sample_of = sample(Seed);

// Adds every Parts-th of the first Size cells of a sample, from number Part on.
template <std::uint64_t Seed, int Size, int Parts, int Part>
bool add_part() {
  if constexpr (Part < Size && Part < sample_of<Seed>.size) {
    constexpr cell each = sample_of<Seed>.cells[Part];
    runners().push_back({each, run_compiled<each>});
    add_part<Seed, Size, Parts, Part + Parts>();
  }
  return true;
}

}  // namespace matrix
