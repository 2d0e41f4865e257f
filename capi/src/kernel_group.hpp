// Declares types and kernels to the library and to generated source at once.
//
// The macros keep their arguments' text, so that may only use names which generated source has too: the headers' own,
// stand-ins, and those of COHORT_ALIAS. A template's parameter is therefore named after the alias that it is given.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.

// `using name = type;`, here and in the definitions `to`.
#define COHORT_ALIAS(to, name, ...) \
  using name = __VA_ARGS__;         \
  (to).alias(#name, #__VA_ARGS__)

// Adds the kernel of an entry type (see kernel/launch/entry.hpp) to a group.
#define COHORT_KERNEL(group, ...) (group).template add<__VA_ARGS__>(#__VA_ARGS__)

// NOLINTEND(bugprone-macro-parentheses)

namespace cohort::detail::capi {

// Its address stands for the type at run time.
template <class Entry>
inline char key_of = 0;

struct declared_kernel {
  const void* key;
  std::string_view spelling;
  std::size_t call_bytes = 0;  // 0 for a kernel that has no policy
};

// Lines of generated source.
struct definitions {
  std::string includes;
  std::string text;  // within the namespace capi

  void include(std::string_view header) { includes.append("#include <").append(header).append(">\n"); }
  void adopt(const definitions& others) { includes += others.includes, text += others.text; }
  void define(std::string_view lines) { text.append(lines).append("\n"); }
  void constant(std::string_view name, bool value) {
    text.append("constexpr bool ").append(name).append(value ? " = true;\n" : " = false;\n");
  }
  void alias(std::string_view name, std::string_view type) {
    text.append("using ").append(name).append(" = ").append(type).append(";\n");
  }

  // Makes an alias, if there is one, name wrapper<its type more>.
  void wrap_alias(const std::string& name, const std::string& wrapper, const std::string& more = {}) {
    const std::string start = "using " + name + " = ";
    const std::size_t at = text.find(start);
    if (at == std::string::npos) return;
    text.insert(text.find(';', at), more + ">").insert(at + start.size(), wrapper + "<");
  }
};

// Kernels that are compiled together.
struct kernel_group : definitions {
  bool is_check = false;
  std::vector<declared_kernel> kernels;

  template <class Entry>
  [[nodiscard]] bool has() const {
    return std::ranges::count(kernels, &key_of<Entry>, &declared_kernel::key) > 0;
  }

  template <class Entry>
  void add(std::string_view spelling) {
    if (has<Entry>()) return;
    kernels.push_back({&key_of<Entry>, spelling});
    if constexpr (requires { typename Entry::call; }) kernels.back().call_bytes = sizeof(typename Entry::call);
  }
};

}  // namespace cohort::detail::capi
