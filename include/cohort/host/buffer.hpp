// buffer: an array in device memory.
#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include <cohort/core/bytes.hpp>
#include <cohort/host/error.hpp>
#include <cohort/target/host.hpp>

namespace cohort {

/// Owns an array in device memory. It moves, but does not copy.
template <class T>
class buffer {
  static_assert(std::is_trivially_destructible_v<T>, "cohort: a buffer holds values that can be copied bytewise");

 public:
  using value_type = T;

  buffer() = default;

  /// `size` items with unspecified contents.
  template <detail::integer Size>
  explicit buffer(Size size) : size_(static_cast<std::size_t>(detail::checked_size(size, "buffer", "size", 0, most))) {
    if (size_ == 0) return;
    void* pointer = nullptr;
    const auto failure = detail::target::allocate(pointer, bytes());
    if (!failure.empty()) detail::fail("buffer", "cannot allocate ", bytes(), " bytes: ", failure);
    memory_.reset(pointer);
  }

  /// A copy of `values`.
  explicit buffer(const std::vector<T>& values) : buffer(values.size()) {
    if constexpr (std::is_same_v<T, bool>) {
      copy(data(), std::vector<unsigned char>(values.begin(), values.end()).data());
    } else {
      copy(data(), values.data());
    }
  }

  buffer(buffer&& other) noexcept : size_(std::exchange(other.size_, 0)), memory_(std::move(other.memory_)) {}
  buffer& operator=(buffer&& other) noexcept {
    size_ = std::exchange(other.size_, 0);
    memory_ = std::move(other.memory_);
    return *this;
  }

  [[nodiscard]] T* data() { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(memory_.get()); }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Waits for the work on every stream of the device, then copies the items.
  std::vector<T> to_host() const {  // NOLINT(modernize-use-nodiscard): callers also use it just to wait
    detail::check(detail::target::synchronize_device(), "to_host");
    using stored = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;
    std::vector<stored> values(size_, detail::blank<stored>());
    copy(values.data(), data());
    if constexpr (std::is_same_v<T, bool>) {
      return {values.begin(), values.end()};
    } else {
      return values;
    }
  }

 private:
  struct releaser {
    void operator()(void* pointer) const { detail::target::release(pointer); }
  };

  static constexpr auto most = static_cast<detail::index>(std::numeric_limits<std::ptrdiff_t>::max() / sizeof(T));

  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

  void copy(void* to, const void* from) const {
    if (size_ > 0) detail::check(detail::target::copy(to, from, bytes(), nullptr), "buffer");
  }

  std::size_t size_ = 0;
  std::unique_ptr<void, releaser> memory_;
};

template <class T>
buffer(const std::vector<T>&) -> buffer<T>;

}  // namespace cohort
