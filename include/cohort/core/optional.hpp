// A value that may be missing: partial results take this form, so that no algorithm needs an identity.
#pragma once

#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>

namespace cohort {

/// A value that may be missing. reduce_to_root returns one.
template <class T>
class optional {
 public:
  COHORT_DEVICE optional() : value_(detail::blank<T>()), present_(false) {}
  COHORT_DEVICE explicit optional(const T& value, bool present = true) : value_(value), present_(present) {}

  COHORT_DEVICE explicit operator bool() const { return present_; }
  COHORT_DEVICE bool has_value() const { return present_; }

  /// The value, or unspecified bytes if it is missing.
  COHORT_DEVICE const T& operator*() const { return value_; }
  COHORT_DEVICE const T* operator->() const { return &value_; }

  COHORT_DEVICE T value_or(const T& other) const { return present_ ? value_ : other; }

 private:
  T value_;
  bool present_;
};

}  // namespace cohort
