// Items of any type of the matrix, on the host, where their type is a value.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <vector>

#include "matrix/cells.hpp"
#include "matrix/own_operators.hpp"

namespace matrix {

using raw_item = std::array<std::uint64_t, 3>;

// A float is its `real`. An integer is its first word, extended by its sign, and a record is its bytes.
struct value {
  raw_item words{};
  double real = 0;
};

inline value of_bits(type as, std::uint64_t bits) {
  if (as.kind == kind::boolean) return {{bits != 0}};
  const int spare = 64 - 8 * as.bytes;
  bits <<= spare;
  return {{as.kind == kind::signed_integer ? static_cast<std::int64_t>(bits) >> spare : bits >> spare}};
}

inline value of_number(type as, double number) {
  return as.is_float() ? value{{}, number} : of_bits(as, static_cast<std::int64_t>(number));
}

inline long double number_in(type of, const value& item) {
  if (of.is_float()) return item.real;
  if (of.kind == kind::signed_integer) return static_cast<long double>(static_cast<std::int64_t>(item.words[0]));
  return static_cast<long double>(item.words[0]);
}

inline bool is_same_value(const value& a, const value& b) {
  return a.words == b.words && (a.real == b.real || (std::isnan(a.real) && std::isnan(b.real)));
}

inline std::string text_of(type of, const value& item) {
  if (of.kind != kind::record) return std::to_string(number_in(of, item));
  return std::to_string(item.words[0]) + ":" + std::to_string(item.words[1]) + ":" + std::to_string(item.words[2]);
}

// Items as they lie in memory.
struct array {
  type of;
  std::vector<unsigned char> bytes;

  // Each byte starts as 1, which every type allows.
  array(type items, std::size_t size) : of(items), bytes(size * items.bytes, 1) {}

  [[nodiscard]] std::size_t size() const { return bytes.size() / of.bytes; }

  [[nodiscard]] value operator[](std::size_t i) const {
    value item;
    if (of.is_float()) {
      as_float([&](auto real) {
        std::memcpy(static_cast<void*>(&real), &bytes[i * of.bytes], sizeof real);
        item.real = static_cast<double>(real);
      });
      return item;
    }
    std::memcpy(item.words.data(), &bytes[i * of.bytes], of.bytes);
    return of.is_integral() ? of_bits(of, item.words[0]) : item;
  }

  // An item's bytes, which even of a NaN are exact.
  [[nodiscard]] raw_item raw(std::size_t i) const {
    raw_item words{};
    std::memcpy(words.data(), &bytes[i * of.bytes], of.bytes);
    return words;
  }
  void set_raw(std::size_t i, const raw_item& words) { std::memcpy(&bytes[i * of.bytes], words.data(), of.bytes); }

  // Of a record.
  [[nodiscard]] std::uint64_t last_word(std::size_t i) const {
    const int last = 8 * (of.bytes - of.word_bytes);
    return raw(i).at(last / 64) >> last % 64;
  }

  void set(std::size_t i, const value& item) {
    if (!of.is_float()) return void(std::memcpy(&bytes[i * of.bytes], item.words.data(), of.bytes));
    as_float([&]<class Real>(Real /*example*/) {
      const auto real = static_cast<Real>(item.real);
      std::memcpy(&bytes[i * of.bytes], &real, sizeof real);
    });
  }

 private:
  template <class Use>
  void as_float(Use use) const {
    if (of.kind == kind::bfloat) return use(__nv_bfloat16{});
    if (of.bytes == 2) return use(__half{});
    of.bytes == 4 ? use(float{}) : use(double{});
  }
};

inline value compose_records(type of, value first, const value& then) {
  const int bits = 8 * of.word_bytes;
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - bits);
  for (int at = 0; at < 8 * of.bytes; at += bits) {
    std::uint64_t& word = first.words.at(at / 64);
    const std::uint64_t own = word >> at % 64 & mask;
    word ^= (own ^ compose(own, then.words.at(at / 64) >> at % 64 & mask, of.word_bytes)) << at % 64;
  }
  return first;
}

// Whether `later` takes the place of `best`. A NaN beats every number, and of equals the first wins.
inline bool beats(bool seeks_greatest, type of, const value& best, const value& later) {
  const long double a = number_in(of, best);
  const long double b = number_in(of, later);
  return !std::isnan(a) && (std::isnan(b) || (seeks_greatest ? a < b : b < a));
}

inline value combine(op how, type of, const value& a, const value& b) {
  if (of.kind == kind::record) return compose_records(of, a, b);
  const std::uint64_t x = a.words[0];
  const std::uint64_t y = b.words[0];
  switch (how) {
    case op::minimum:
    case op::maximum: return beats(how == op::maximum, of, a, b) ? b : a;
    case op::own: return number_in(of, b) != 0 ? b : a;
    case op::multiplies: return of.is_float() ? value{{}, a.real * b.real} : of_bits(of, x * y);
    case op::bit_and_: return of_bits(of, x & y);
    case op::bit_or_: return of_bits(of, x | y);
    case op::bit_xor_: return of_bits(of, x ^ y);
    default: return of.is_float() ? value{{}, a.real + b.real} : of_bits(of, x + y);
  }
}

inline value identity(op how, type of) {
  if (how == op::multiplies) return of_number(of, 1);
  if (how == op::bit_and_) return of_number(of, -1);
  if (how != op::minimum && how != op::maximum) return {};
  if (of.is_float()) return {{}, (how == op::minimum ? 1 : -1) * std::numeric_limits<double>::infinity()};
  const std::uint64_t least = of.kind == kind::signed_integer ? std::uint64_t{1} << (8 * of.bytes - 1) : 0;
  return of_bits(of, how == op::maximum ? least : ~least);
}

}  // namespace matrix
