// The operators and options that decide what a reduction computes, and the recipe that follows from them.
#pragma once

#include <cmath>

#include <cohort/device/picks.hpp>
#include <cohort/kernel/recipes/absent_rows.hpp>
#include <cohort/kernel/recipes/fold.hpp>
#include <cohort/kernel/recipes/reproducible.hpp>
#include <cohort/kernel/recipes/statistics.hpp>

namespace cohort {
namespace detail {

namespace kind {
COHORT_OPTION_KIND(if_empty);
}  // namespace kind

struct mean_operator {};
struct log_sum_operator {};

inline double checked_ddof(double ddof) {
  if (!std::isfinite(ddof)) fail("variance", "ddof must be finite");
  return ddof;
}

}  // namespace detail

/// In place of a reduction's operator: the sum over the number of rows, or over the sum of their weights.
inline constexpr detail::mean_operator mean{};

/// In place of a reduction's operator: the logarithm of the sum of the exponentials, with no overflow.
inline constexpr detail::log_sum_operator logsumexp{};

/// In place of a reduction's operator: the sum of the squared distances from the mean, over the number of rows less
/// `ddof`.
struct variance {
  double ddof = 0;

  variance() = default;
  template <detail::arithmetic Number>
  explicit variance(Number less) : ddof(detail::checked_ddof(static_cast<double>(less))) {}
};

/// In place of a reduction's operator: the square root of the variance.
struct standard_deviation : variance {
  using variance::variance;
};

/// What a reduction gives for a segment with no rows. Unlike co::init, it is not folded into the others.
template <class T>
struct if_empty : detail::option<detail::kind::if_empty> {
  using type = T;
  T value;

  explicit if_empty(const T& result) : value(result) {}
};

namespace detail {

template <class Op>
inline constexpr bool is_statistic = is_one_of<Op, mean_operator, log_sum_operator, variance, standard_deviation>;

template <class Input, class Output, class Op, class... Options>
auto fold_recipe_for(Op op, const Options&... options) {
  using Init = option_type<kind::init, Options...>;
  using Requested = accumulate_type<absent, Options...>;
  using Plain = fold_recipe<Op, Init, Requested>;
  using Item = typename if_present<typename arrays<Input, Output, masked_recipe<Plain>>::planned_item>::type;
  constexpr bool float_sum = is_same<Op, plus_operator> && is_one_of<Item, float, double>;
  static_assert(float_sum || !has_option<kind::reproducible, Options...>,
                "cohort: co::reproducible is for co::plus on floats and doubles");
  using Recipe =
      choose<float_sum && has_option<kind::reproducible, Options...>, reproducible_recipe<Init, Requested>, Plain>;
  return Recipe{op, get_option<kind::init>(options...)};
}

template <class Output, class Op, class... Options>
auto statistic_recipe_for([[maybe_unused]] Op op, const Options&... /*options*/) {
  using Requested = accumulate_type<absent, Options...>;
  constexpr bool is_reproducible = has_option<kind::reproducible, Options...>;
  static_assert(!has_option<kind::init, Options...>,
                "cohort: a mean, a variance or a logsumexp takes co::if_empty, and no co::init");
  static_assert(floating<output_at<Output, double>>,
                "cohort: the output of a mean, a variance or a logsumexp holds floats");
  if constexpr (is_same<Op, mean_operator>) {
    return mean_recipe<Requested, has_option<kind::weights, Options...>, is_reproducible>{};
  } else {
    static_assert(!is_reproducible, "cohort: co::reproducible is for sums and means");
    if constexpr (is_same<Op, log_sum_operator>) {
      return log_sum_recipe<Requested>{};
    } else {
      return variance_recipe<Requested, is_same<Op, standard_deviation>>{{}, {}, op.ddof};
    }
  }
}

template <class Input, class Output, class Op, class... Options>
auto recipe_for(Op op, const Options&... options) {
  if constexpr (is_statistic<Op>) {
    return statistic_recipe_for<Output>(op, options...);
  } else {
    return fold_recipe_for<Input, Output>(op, options...);
  }
}

// `recipe`, for rows that may be absent and segments that may have none.
template <class Recipe, class... Options>
auto with_absent_rows(const Recipe& recipe, const Options&... options) {
  if constexpr (has_option<kind::if_empty, Options...>) {
    const or_else_recipe<Recipe, option_type<kind::if_empty, Options...>> or_else{
        recipe, get_option<kind::if_empty>(options...)};
    return with_absent_rows(or_else, get_option<kind::where>(options...));
  } else if constexpr (has_option<kind::where, Options...>) {
    return masked_recipe<Recipe>{recipe, {recipe.op}};
  } else {
    return recipe;
  }
}

template <class Input, class Output, class Op, class... Options>
auto reduction_recipe(Op op, const Options&... options) {
  static_assert(!has_option<kind::weights, Options...> || is_one_of<Op, plus_operator, mean_operator>,
                "cohort: co::weights is for co::plus and co::mean");
  const auto recipe = with_absent_rows(recipe_for<Input, Output>(op, options...), options...);
  using Item = typename if_present<typename arrays<Input, Output, bare<decltype(recipe)>>::planned_item>::type;
  static_assert(is_statistic<Op> || has_option<kind::init, Options...> || has_option<kind::if_empty, Options...> ||
                    has_identity<Op, Item>,
                "cohort: the input may be empty, so a reduce needs co::init or an operator with an identity");
  return recipe;
}

// The type in which a call multiplies two arrays and adds the products. The host chooses it, and takes a type that it
// cannot see for double.
template <class Left, class Right, class Output, class... Options>
struct product_sum {
  using Requested = accumulate_type<absent, Options...>;
  using Out = output_at<Output, absent>;
  using type = accumulator_for<Requested, weighted<known_value<Left, double>, known_value<Right, double>>, Out>;
  static_assert(arithmetic<type>, "cohort: this call takes numbers");
  static_assert(is_given<Requested> || floating<Out> || !(hides_value<Left> || hides_value<Right>),
                "cohort: give the input's lambda a trailing return type, or pass co::accumulate");
};

template <class... Options>
constexpr void check_reduction_options() {
  accepts<kind::init, kind::accumulate, kind::columns, kind::reproducible, kind::indices, kind::weights, kind::where,
          kind::if_empty, kind::on, kind::workspace, kind::checked, kind::tune>::check<Options...>();
}

}  // namespace detail
}  // namespace cohort
