// The one exception that the library throws.
#pragma once

#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>

#include <cohort/core/traits.hpp>
#include <cohort/target/host.hpp>

namespace cohort {

/// Names the call or argument at fault, and the cause.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

inline void add_text(std::string& message, std::string_view text) { message += text; }

template <integer Number>
void add_text(std::string& message, Number number) {
  message += std::to_string(number);
}

template <class... Parts>
[[noreturn]] void fail(std::string_view where, const Parts&... parts) {
  std::string message = "cohort: " + std::string{where} + ": ";
  (add_text(message, parts), ...);
  throw error{message};
}

inline void check(const target::status& failure, std::string_view where) {
  if (!failure.empty()) fail(where, failure);
}

// A size of any integer type, which must lie in [least, most].
template <integer Size>
index checked_size(Size size, std::string_view where, std::string_view name, index least = 0,
                   index most = std::numeric_limits<index>::max()) {
  const auto value = static_cast<index>(size);
  const bool wrapped = !signed_integer<Size> && value < 0;
  if (wrapped || value > most) fail(where, name, " is ", size, ", but may be at most ", most);
  if (value < least) fail(where, name, " is ", size, ", but must be at least ", least);
  return value;
}

}  // namespace detail
}  // namespace cohort
