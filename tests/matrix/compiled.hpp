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

template <kind Kind, int Bytes, int WordBytes = Bytes>
auto example_of() {
  using word = co::detail::unsigned_of_size<WordBytes>;
  if constexpr (Kind == kind::record) {
    return record<word, Bytes / WordBytes>{};
  } else if constexpr (Kind == kind::floating) {
    return std::get<Bytes / 4>(std::tuple<__half, float, double>{});
  } else {
    return std::get<static_cast<int>(Kind)>(std::tuple<bool, std::make_signed_t<word>, word, word, __nv_bfloat16>{});
  }
}

struct own_operator {
  template <class T>
  __device__ T operator()(const T& first, const T& then) const {
    return own(first, then);
  }
};

template <class T>
auto view_of(const cohort_input& array) {
  return co::view{static_cast<const T*>(array.data), array.count};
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

template <call Call, form Form>
auto algorithm_of() {
  namespace device = co::device;
  constexpr auto place = static_cast<int>(Call);
  if constexpr (Form == form::whole) {
    return std::get<place>(std::tuple{device::reduce, device::inclusive_scan, device::exclusive_scan, device::argmin,
                                      device::argmax, device::histogram, device::adjacent_difference});
  } else {
    return std::get<place>(std::tuple{device::segmented_reduce, device::segmented_inclusive_scan,
                                      device::segmented_exclusive_scan, device::segmented_argmin,
                                      device::segmented_argmax});
  }
}

template <std::uint64_t Seed>
inline constexpr cell_list sample_of = sample(Seed);

template <std::uint64_t Seed, int Number>
void run_compiled(const cohort_arguments& given, std::size_t columns) {
  constexpr cell c = sample_of<Seed>.cells[Number];
  using item = decltype(example_of<c.type.kind, c.type.bytes, c.type.word_bytes>());
  using result = decltype(example_of<c.result().kind, c.result().bytes, c.result().word_bytes>());
  using offset = decltype(example_of<c.offset().kind, c.offset().bytes>());
  using edge = decltype(example_of<c.edge().kind, c.edge().bytes>());
  const auto offsets = view_of<offset>(given.offsets);
  const auto* range = static_cast<const edge*>(given.range);
  const auto how = std::get<static_cast<int>(c.op) % 8>(std::tuple{
      co::plus, co::multiplies, co::minimum, co::maximum, co::bit_and, co::bit_or, co::bit_xor, own_operator{}});
  std::apply(
      algorithm_of<c.call, c.form>(),
      std::tuple_cat(
          std::tuple{view_of<item>(given.values)},
          only_if < c.form == form::offsets || c.form == form::long_offsets > ([&] { return offsets; }),
          only_if < c.form == form::fixed_size > ([&] { return co::fixed_size{given.segment_size}; }),
          only_if < c.form == form::bounds > ([&] { return co::bounds{offsets, view_of<offset>(given.ends)}; }),
          std::tuple{co::view{static_cast<result*>(given.out.data), given.out.count}},
          only_if<(c.op <= op::own)>([&] { return how; }),
          only_if < c.op == op::even > ([&] { return co::even{range[0], range[1]}; }),
          only_if < c.op == op::edges > ([&] { return co::edges{view_of<edge>(given.edges)}; }),
          only_if<c.has_init>([&] { return co::init{*static_cast<const result*>(given.init)}; }),
          only_if<c.has_columns>([&] { return co::columns{columns}; }), only_if<c.reverse>([] { return co::reverse; }),
          only_if<c.is_reproducible>([] { return co::reproducible; })));
}

// Adds every Parts-th of the first Size cells of a sample, from number Part on.
template <std::uint64_t Seed, int Size, int Parts, int Part>
bool add_part() {
  if constexpr (Part < Size && Part < sample_of<Seed>.size) {
    runners().push_back({sample_of<Seed>.cells[Part], run_compiled<Seed, Part>});
    add_part<Seed, Size, Parts, Part + Parts>();
  }
  return true;
}

}  // namespace matrix
