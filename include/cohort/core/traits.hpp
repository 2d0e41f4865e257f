// The few type traits that kernels need. NVRTC has no <type_traits>, and libcu++'s takes seconds to compile.
#pragma once

#include <cohort/core/config.hpp>

struct __half;          // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16;   // NOLINT(bugprone-reserved-identifier)
struct __half2;         // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat162;  // NOLINT(bugprone-reserved-identifier)

namespace cohort::detail {

using size_t = decltype(sizeof(0));

// A position in a device-wide array.
using index = long long;

// Stands for an option that the caller left out.
struct absent {};

template <class A, class B>
inline constexpr bool is_same = false;
template <class A>
inline constexpr bool is_same<A, A> = true;

template <class T, class... Candidates>
inline constexpr bool is_one_of = (is_same<T, Candidates> || ...);

template <class T>
inline constexpr bool is_pointer = false;
template <class T>
inline constexpr bool is_pointer<T*> = true;

template <class T>
inline constexpr bool is_function_pointer = false;
template <class Result, class... Parameters>
inline constexpr bool is_function_pointer<Result (*)(Parameters...)> = true;
template <class Result, class... Parameters>
inline constexpr bool is_function_pointer<Result (*)(Parameters...) noexcept> = true;

template <class T>
inline constexpr bool is_given = !is_same<T, absent>;

template <class T>
struct type_is {
  using type = T;
};

template <bool Condition, class Then, class Else>
struct choice : type_is<Then> {};
template <class Then, class Else>
struct choice<false, Then, Else> : type_is<Else> {};
template <bool Condition, class Then, class Else>
using choose = typename choice<Condition, Then, Else>::type;

template <class T>
struct without_qualifiers : type_is<T> {};
template <class T>
struct without_qualifiers<const T> : type_is<T> {};
template <class T>
struct without_qualifiers<volatile T> : type_is<T> {};
template <class T>
struct without_qualifiers<const volatile T> : type_is<T> {};
template <class T>
struct without_qualifiers<T&> : without_qualifiers<T> {};
template <class T>
struct without_qualifiers<T&&> : without_qualifiers<T> {};
template <class T>
using bare = typename without_qualifiers<T>::type;

// For unevaluated operands only.
template <class T>
COHORT_ANYWHERE T& some();

template <class T>
concept integer = is_one_of<T, bool, char, signed char, unsigned char, wchar_t, char8_t, char16_t, char32_t, short,
                            unsigned short, int, unsigned, long, unsigned long, long long, unsigned long long>;

template <class T>
concept signed_integer = integer<T> && (static_cast<T>(-1) < static_cast<T>(0));

template <class T>
concept half_float = is_one_of<T, __half, __nv_bfloat16>;

// Their `<` holds only if it holds for both halves, so it does not order them.
template <class T>
concept half_pair = is_one_of<T, __half2, __nv_bfloat162>;

template <class T>
concept floating = is_one_of<T, float, double> || half_float<T>;

template <class T>
concept arithmetic = integer<T> || floating<T>;

template <size_t Bytes>
using unsigned_of_size = choose<Bytes == 1, unsigned char,
                                choose<Bytes == 2, unsigned short, choose<Bytes == 4, unsigned, unsigned long long>>>;

// The type in which built-in operators compute values of type T.
template <class T>
using widened = choose<half_float<T>, float, T>;

}  // namespace cohort::detail
