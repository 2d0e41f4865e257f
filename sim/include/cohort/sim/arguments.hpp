// Finds pointers to host memory among a kernel's arguments.
#pragma once

#include <cohort/sim/host.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>

namespace cohort::detail::sim {

class pointer_search {
 public:
  template <class... Arguments>
  host_pointer first_in(const Arguments&... arguments) {
    (look_at(arguments), ...);
    return found_;
  }

#if defined(__clang__)
  // __builtin_dump_struct calls these as it would printf. A member that it cannot print comes by its address.
  template <class T>
  void operator()(std::string_view format, const char* /*indent*/, std::string_view type, const char* /*name*/,
                  T* value) {
    if (!format.ends_with("*%p\n") || type.ends_with('&')) {
      test(reinterpret_cast<std::uintptr_t>(value), true);
    } else if constexpr (requires { sizeof(T); }) {
      look_inside(*const_cast<std::remove_cv_t<T>*>(value));
    }
  }
  void operator()(std::string_view /*format*/, ...) {}
#endif

 private:
  template <class T>
  void look_at(const T& argument) {
    ++position_;
    if constexpr (std::is_pointer_v<T>) {
      test(reinterpret_cast<std::uintptr_t>(argument), false);
    } else {
      look_inside(argument);
    }
  }

#if defined(__clang__)
  template <class T>
  void look_inside(const T& value) {
    if constexpr (std::is_pointer_v<T>) {
      test(reinterpret_cast<std::uintptr_t>(value), true);
    } else if constexpr (std::is_array_v<T>) {
      for (const auto& element : value) look_inside(element);
    } else if constexpr (std::is_class_v<T> && alignof(T) >= alignof(void*)) {
      __builtin_dump_struct(std::addressof(value), *this);
    }
  }
#else
  // GCC cannot list a class's members, but it can clear the padding, where old pointers linger. Any other word counts,
  // unless it is small enough for a size.
  template <class T>
  void look_inside(const T& value) {
    if constexpr (std::is_class_v<T> && std::is_trivially_copyable_v<T> && alignof(T) >= alignof(void*)) {
      alignas(T) std::uintptr_t words[sizeof(T) / sizeof(void*)];
      __builtin_memcpy(words, std::addressof(value), sizeof(T));
      __builtin_clear_padding(reinterpret_cast<T*>(words));
      for (std::size_t at = 0; at < sizeof(T); at += sizeof(void*)) {
        std::uintptr_t word = 0;
        __builtin_memcpy(&word, reinterpret_cast<const char*>(words) + at, sizeof word);
        if (word >> 46 != 0) test(word, true);
      }
    }
  }
#endif

  void test(std::uintptr_t word, bool is_member) {
    const auto* address = reinterpret_cast<const void*>(word);  // NOLINT(performance-no-int-to-ptr)
    if (found_.address == nullptr && is_host_memory(address)) found_ = {address, position_, is_member};
  }

  host_pointer found_;
  int position_ = 0;
};

}  // namespace cohort::detail::sim
