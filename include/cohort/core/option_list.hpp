// Checks and searches the options that follow a call's arguments.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/traits.hpp>

// Declares the tag by which an option is found. It is a macro because a static_assert's message must be a literal.
#define COHORT_OPTION_KIND(name)                                                   \
  struct name {                                                                    \
    template <bool Applies, int Times>                                             \
    COHORT_ANYWHERE static constexpr bool check() {                                \
      static_assert(Applies, "cohort: co::" #name " does not apply to this call"); \
      static_assert(Times == 1, "cohort: co::" #name " is given more than once");  \
      return true;                                                                 \
    }                                                                              \
  }

namespace cohort::detail {

namespace kind {
struct not_an_option {
  template <bool Applies, int Times>
  COHORT_ANYWHERE static constexpr bool check() {
    static_assert(Applies, "cohort: an extra argument is not an option such as co::init{value}");
    return true;
  }
};

// Every call ignores an option of this kind: one that is switched off, or that has reported a mistake of its own.
struct ignored {
  template <bool Applies, int Times>
  COHORT_ANYWHERE static constexpr bool check() {
    return true;
  }
};
}  // namespace kind

template <class Kind>
struct option {};

template <class Kind>
COHORT_ANYWHERE Kind find_kind(const option<Kind>*);
COHORT_ANYWHERE kind::not_an_option find_kind(const void*);

template <class Option>
using kind_of = decltype(find_kind(static_cast<const bare<Option>*>(nullptr)));

template <class T>
concept any_option = !is_same<kind_of<T>, kind::not_an_option>;

template <class Kind, class... Options>
inline constexpr int times_given = (0 + ... + (is_same<Kind, kind_of<Options>> ? 1 : 0));

template <class Kind, class... Options>
inline constexpr bool has_option = times_given<Kind, Options...> > 0;

// `accepts<Kinds...>::check<Options...>()` compiles only if each option is of one of these kinds, and stands once.
template <class... Kinds>
struct accepts {
  template <class... Options>
  COHORT_ANYWHERE static constexpr void check() {
    static_assert((kind_of<Options>::template check<is_one_of<kind_of<Options>, Kinds...>,
                                                    times_given<kind_of<Options>, Options...>>() &&
                   ...));
  }
};

template <bool Given>
struct option_if_function {
  template <class Option>
  COHORT_ANYWHERE constexpr auto operator()([[maybe_unused]] Option given) const {
    if constexpr (Given) {
      return given;
    } else {
      return option<kind::ignored>{};
    }
  }
};

// An object, so that a call on a public option cannot find it in place of the caller's own function.
template <bool Given>
COHORT_OBJECT option_if_function<Given> option_if{};

template <class Kind, class... Options>
struct option_search : type_is<absent> {};
template <class Kind, class First, class... Rest>
struct option_search<Kind, First, Rest...>
    : choose<is_same<Kind, kind_of<First>>, type_is<First>, option_search<Kind, Rest...>> {};

// The type of the option of this kind, or `absent`.
template <class Kind, class... Options>
using option_type = typename option_search<Kind, Options...>::type;

template <class Kind>
COHORT_ANYWHERE constexpr absent get_option() {
  return {};
}

// A reference to the option of this kind, or `absent`.
template <class Kind, class First, class... Rest>
COHORT_ANYWHERE constexpr decltype(auto) get_option(First& first, Rest&... rest) {
  if constexpr (is_same<Kind, kind_of<First>>) {
    return (first);
  } else {
    return get_option<Kind>(rest...);
  }
}

}  // namespace cohort::detail
