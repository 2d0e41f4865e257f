// An array in device memory at a random alignment, between bytes that nothing may write.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "support/values.hpp"

namespace stress {

template <class T>
class placed {
 public:
  // Half of all arrays end with their memory, where a sanitizer sees a read past them too.
  placed(support::random& source, const std::vector<T>& items, std::size_t alignment = alignof(T))
      : size_(items.size()),
        before_(support::between(source, 0, 2) == 0 ? 0 : alignment * support::between(source, 1, 33)),
        after_(64 * support::between(source, 0, 1)) {
    std::vector<unsigned char> bytes(before_ + size_ * sizeof(T) + after_, guard);
    if (size_ > 0) std::memcpy(bytes.data() + before_, items.data(), size_ * sizeof(T));
    memory_ = co::buffer{bytes};
  }

  [[nodiscard]] co::view<T*> view() { return {reinterpret_cast<T*>(memory_.data() + before_), size_}; }

  [[nodiscard]] std::vector<T> to_host() const {
    const auto bytes = memory_.to_host();
    const auto is_guard = [](unsigned char byte) { return byte == guard; };
    if (!std::all_of(bytes.begin(), bytes.begin() + before_, is_guard) ||
        !std::all_of(bytes.end() - after_, bytes.end(), is_guard)) {
      throw std::runtime_error{"the call wrote outside an array"};
    }
    std::vector<T> items(size_, co::detail::blank<T>());
    if (size_ > 0) std::memcpy(static_cast<void*>(items.data()), bytes.data() + before_, size_ * sizeof(T));
    return items;
  }

 private:
  static constexpr unsigned char guard = 0xa7;

  std::size_t size_, before_, after_;
  co::buffer<unsigned char> memory_;
};

}  // namespace stress
