// The cells of the matrix: each is one choice of call, operator, type and options, and so has kernels of its own.
#pragma once

#include <algorithm>

namespace matrix {

// NOLINTBEGIN(performance-enum-size)
enum class call {
  reduce,
  inclusive_scan,
  exclusive_scan,
  argmin,
  argmax,
  histogram,
  adjacent_difference,
  sort,
  argsort,
  top_k,
  merge,
  lower_bound,
  upper_bound,
  select,
  partition,
  unique,
  run_length_encode,
  reduce_by_key,
  group_by,
  scatter_reduce,
  expand,
  segment_ids,
  softmax,
  dot,
  linear_recurrence
};

// For a histogram, the rule of its bins. For a call that orders keys, `own` is a comparator, and for
// select and partition a predicate.
enum class op {
  plus,
  multiplies,
  minimum,
  maximum,
  bit_and_,
  bit_or_,
  bit_xor_,
  own,
  mean,
  variance,
  standard_deviation,
  logsumexp,
  none,
  indices,
  even,
  edges
};

enum class kind { boolean, signed_integer, unsigned_integer, floating, bfloat, record };

enum class form { whole, offsets, long_offsets, fixed_size, bounds, runs, grouped };
// NOLINTEND(performance-enum-size)

inline constexpr const char* call_names[]{
    "reduce",    "inclusive_scan",      "exclusive_scan", "argmin",   "argmax",
    "histogram", "adjacent_difference", "sort",           "argsort",  "top_k",
    "merge",     "lower_bound",         "upper_bound",    "select",   "partition",
    "unique",    "run_length_encode",   "reduce_by_key",  "group_by", "scatter_reduce",
    "expand",    "segment_ids",         "softmax",        "dot",      "linear_recurrence"};

struct type {
  matrix::kind kind;
  int bytes;
  int word_bytes;  // its alignment

  constexpr type(matrix::kind of = kind::boolean, int size = 1, int word_size = 0)
      : kind(of), bytes(size), word_bytes(word_size > 0 ? word_size : size) {}

  friend constexpr bool operator==(const type&, const type&) = default;

  [[nodiscard]] constexpr bool is_float() const { return kind == kind::floating || kind == kind::bfloat; }
  [[nodiscard]] constexpr bool is_integral() const { return kind <= kind::unsigned_integer; }
};

inline constexpr type int32{kind::signed_integer, 4}, int64{kind::signed_integer, 8};
inline constexpr type float32{kind::floating, 4}, float64{kind::floating, 8};

struct cell {
  matrix::call call = call::reduce;
  matrix::op op = op::plus;
  matrix::type type{};
  bool reverse = false;  // For a call that orders keys, the direction that is not its default.
  matrix::form form = form::whole;
  bool has_columns = false;
  bool has_init = false;  // For top-k, co::fill.
  bool widens = false;    // The output has a wider type.
  bool is_reproducible = false;
  int value_bytes = 0;  // of what moves with each key
  bool has_key_bits = false;
  matrix::type key{};  // of the keys of runs, or of flags
  bool has_own_equal = false;
  bool has_long_count = false;  // For group_by, the offsets.

  bool is_gather = false;  // It is one of gather_sample().
  bool has_indices = false;
  bool has_weights = false;  // For a dot product or a recurrence, `a`.
  bool has_where = false;
  bool has_if_empty = false;
  matrix::type pick{};  // of indices, and of the order of co::grouped
  matrix::type weight{};
  matrix::type id{};  // of scatter_reduce

  [[nodiscard]] constexpr bool is_scan() const { return call == call::inclusive_scan || call == call::exclusive_scan; }
  [[nodiscard]] constexpr bool is_fold() const {
    return call == call::reduce || call == call::reduce_by_key || call == call::scatter_reduce || is_scan();
  }
  [[nodiscard]] constexpr bool is_statistic() const { return op >= op::mean && op <= op::logsumexp; }
  [[nodiscard]] constexpr bool takes_ddof() const { return op == op::variance || op == op::standard_deviation; }
  [[nodiscard]] constexpr bool takes_factors() const { return call == call::dot || call == call::linear_recurrence; }
  [[nodiscard]] constexpr bool writes_each_row() const { return is_scan() || is_sort() || call >= call::expand; }
  [[nodiscard]] constexpr bool orders_keys() const { return call >= call::sort && call <= call::upper_bound; }
  [[nodiscard]] constexpr bool is_sort() const { return call == call::sort || call == call::argsort; }
  [[nodiscard]] constexpr bool is_search() const { return call == call::lower_bound || call == call::upper_bound; }
  [[nodiscard]] constexpr bool filters() const { return call == call::select || call == call::partition; }
  [[nodiscard]] constexpr bool lists_runs() const { return call >= call::unique && call <= call::reduce_by_key; }
  [[nodiscard]] constexpr bool is_selection() const {
    return (call >= call::select && !is_gather) || form == form::runs;
  }
  [[nodiscard]] constexpr bool is_segmented() const { return form != form::whole && !lists_runs(); }
  [[nodiscard]] constexpr bool descends() const { return reverse != (call == call::top_k); }

  [[nodiscard]] constexpr matrix::type index() const { return widens ? int64 : int32; }
  [[nodiscard]] constexpr matrix::type count() const { return has_long_count ? int64 : int32; }

  // Of a sort's or merge's values, or of the indices of top-k.
  [[nodiscard]] constexpr matrix::type second_result() const {
    if (value_bytes == 0) return index();
    const int word_bytes = std::min(value_bytes & -value_bytes, 8);
    return {word_bytes == value_bytes ? kind::unsigned_integer : kind::record, value_bytes, word_bytes};
  }

  [[nodiscard]] constexpr matrix::type result() const {
    if (call == call::sort || call == call::top_k || call == call::merge || filters()) return type;
    if (call == call::expand) return type;
    const bool gives_floats = is_statistic() || call == call::softmax;
    if (gives_floats && type.is_integral()) return widens ? float64 : float32;
    if (!is_fold() && !gives_floats && !has_weights && call != call::adjacent_difference) return index();
    const matrix::type term = call == call::histogram ? weight : type;
    if (!widens) return term;
    if (term.is_float()) return term.bytes == 2 ? float32 : float64;
    return {term.kind == kind::unsigned_integer ? kind::unsigned_integer : kind::signed_integer, 8};
  }

  [[nodiscard]] constexpr matrix::type offset() const { return form == form::long_offsets ? int64 : int32; }

  // Of a histogram's range or edges.
  [[nodiscard]] constexpr matrix::type edge() const {
    return op == op::even ? (type.is_float() ? float64 : int64) : (type.is_float() ? float32 : int32);
  }
};

}  // namespace matrix
