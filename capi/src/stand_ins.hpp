// The library instantiates the host code of device/ once, with stand-ins in place of the caller's types. Each has the
// layout of the real type. Generated source gives the real types these same names, so the text that declares a kernel
// here is, over there, the entry of the real kernel.
#pragma once

#include <cstddef>
#include <cstdint>

#include <cohort/core/traits.hpp>
#include <cohort/device/arrays.hpp>

namespace cohort::detail::capi {

struct address {
  using value_type = index;
  const void* pointer;

  index& operator[](index) const;
};

// Declares the stand-in for an array's iterator. Generated source also calls the type of its items <type>_item.
#define COHORT_STAND_IN(type)                           \
  struct type : address {                               \
    static constexpr const char* stand_in_name = #type; \
  }

COHORT_STAND_IN(input);
COHORT_STAND_IN(output);

struct selector {};

// The stand-in for the type in which a call computes, where that is an argument of a template.
using number = double;

template <class Iterator>
concept stand_in = requires { Iterator::stand_in_name; };

// Counts are not yet checked, so the end may wrap around.
inline memory_span bytes_at(const void* first, std::size_t bytes) {
  if (first == nullptr) return {};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return {first, reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(first) + bytes)};
}

}  // namespace cohort::detail::capi

// A stand-in hides the size of its items, so its view carries the memory that the checks of device/ ask for.
template <cohort::detail::capi::stand_in Iterator>
class cohort::view<Iterator> {
 public:
  view(Iterator first, std::size_t count, detail::memory_span memory)
      : first_(first), count_(detail::checked_size(count, "view", "count")), memory_(memory) {}

  [[nodiscard]] Iterator begin() const { return first_; }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(count_); }
  friend detail::memory_span memory_of(const view& array) { return array.memory_; }

 private:
  Iterator first_;
  detail::index count_;
  detail::memory_span memory_;
};
