// Declares the fields of a policy or of co::problem, once, so that generic code can go through them.
//
// The autotuner reads these macros' arguments from the headers' text (tools/tuner/schema.py), so that it needs no
// compiler to open a tuning file. They are therefore plain names and decimal numbers, never expressions.
#pragma once

namespace cohort::detail {
namespace schema {

// The numbers that a policy's field may hold, beside being at least 1.
struct limit {
  int multiple_of = 1;
  int most = 2147483647;

  [[nodiscard]] constexpr bool admits(int value) const { return value % multiple_of == 0 && value <= most; }
  friend constexpr bool operator==(const limit&, const limit&) = default;
};

inline constexpr limit whole_warps{.multiple_of = 32, .most = 1024};
inline constexpr limit per_thread{.most = 64};

struct field {
  const char* name = nullptr;
  schema::limit limit{};
  int tries[8]{};             // the values that the autotuner tries; for a flag it tries both
  bool tries_grains = false;  // or else those near the default that meet no bank conflicts, as the item's size decides
};

struct enumeration {
  const char* name;
  const char* enumerators;  // as "first, second"
};

// Each field is one overload of its struct's _visit, told from the others by its line. A call for a later line converts
// to the nearest one above, so each overload can call the one before it.
inline constexpr int most_lines = 64;
template <int Line>
struct line : line<Line - 1> {
  static_assert(Line <= most_lines, "cohort: a struct's fields lie within 64 lines");
};
template <>
struct line<0> {};

// Calls f(field, member) for each field in order.
template <class Struct, class F>
constexpr void visit(Struct& value, F f) {
  Struct::_visit(line<most_lines>{}, value, f);
}

}  // namespace schema

struct fields {};

// Calls f(name, member) for each field in order.
template <class Struct, class F>
constexpr void for_each_field(fields /*key*/, Struct& value, F f) {
  schema::visit(value, [&](const schema::field& field, auto& member) { f(field.name, member); });
}

}  // namespace cohort::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.

// The first line of a struct of COHORT_FIELDs. It stays an aggregate, and gains ==.
#define COHORT_FIELDS(type)                                                     \
  static constexpr int _first_line = __LINE__;                                  \
  template <class Self, class F>                                                \
  static constexpr void _visit(::cohort::detail::schema::line<0>, Self&, F&) {} \
  friend constexpr bool operator==(const type&, const type&) = default

// Declares `type member = value`. Any other arguments set members of its schema::field.
#define COHORT_FIELD(type, member, value, ...)                                                             \
  template <class Self, class F>                                                                           \
  static constexpr void _visit(::cohort::detail::schema::line<__LINE__ - _first_line>, Self& self, F& f) { \
    using namespace ::cohort::detail::schema;                                                              \
    _visit(::cohort::detail::schema::line<__LINE__ - _first_line - 1>{}, self, f);                         \
    f(::cohort::detail::schema::field{.name = #member, __VA_ARGS__}, self.member);                         \
  }                                                                                                        \
  type member = value

// Declares an enumeration that a field can have as its type. enumeration_of(fields{}, value) gives its names.
#define COHORT_ENUM(type, ...)                                                                 \
  enum class type : unsigned char;                                                             \
  namespace detail {                                                                           \
  constexpr schema::enumeration enumeration_of(fields, type) { return {#type, #__VA_ARGS__}; } \
  }                                                                                            \
  enum class type : unsigned char { __VA_ARGS__ }

// NOLINTEND(bugprone-macro-parentheses)
