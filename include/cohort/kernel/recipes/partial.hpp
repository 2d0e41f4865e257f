// Recipes for one shard of a sequence: a reduction that stops before it finishes, and a scan that goes on from one.
#pragma once

#include <cohort/coop/detail/fold.hpp>
#include <cohort/core/bytes.hpp>
#include <cohort/core/config.hpp>
#include <cohort/kernel/recipes/position.hpp>
#include <cohort/kernel/recipes/terms.hpp>

namespace cohort::detail {

// A total as ranks exchange it. Its position has 64 bits, however few rows each shard has.
template <class A>
struct shared_total_of : type_is<A> {};
template <class T, class Index>
struct shared_total_of<located<T, Index>> : type_is<located<T, index>> {};
template <class A>
struct shared_total_of<maybe<A>> : type_is<maybe<typename shared_total_of<A>::type>> {};

template <class A>
using shared_total = typename shared_total_of<A>::type;

// The total of a shard that starts at row `start`, with its position counted over the whole sequence.
template <class A>
COHORT_DEVICE A counted_from(const A& total, index /*start*/) {
  return total;
}
template <class T, class Index>
COHORT_DEVICE located<T, index> counted_from(const located<T, Index>& total, index start) {
  return {total.value, start + total.position};
}
template <class A>
COHORT_DEVICE maybe<shared_total<A>> counted_from(const maybe<A>& total, index start) {
  return {counted_from(total.value, start), total.is_present};
}

// A *partial* is a total, or none. The host sizes it by the planned type, which may be larger than the kernels' own.
template <class Planned>
struct partial {
  Planned room;
  bool is_present;

  template <class A>
  COHORT_DEVICE static partial of(const optional<A>& total) {
    auto made = blank<partial>();
    if constexpr (is_same<A, Planned>) {
      made.room = *total;
    } else {
      COHORT_COPY_BYTES(static_cast<void*>(&made.room), static_cast<const void*>(&*total), sizeof(A));
    }
    made.is_present = total.has_value();
    return made;
  }

  template <class A>
  COHORT_DEVICE optional<A> get() const {
    const Planned copy = room;
    return optional<A>{from_bytes<A>(copy), is_present};
  }
};

// Its results are partials. It computes in the types that Recipe would for the call's output.
template <class Recipe>
struct partial_recipe : Recipe {
  using whole = Recipe;
  template <class Item>
  using result = partial<shared_total<typename Recipe::template accumulator<Item>>>;

  template <class Out, class A>
  COHORT_DEVICE static Out finish(const optional<A>& total) {
    return Out::of(optional<shared_total<A>>{counted_from(*total, 0), total.has_value()});
  }
};

// A recipe with an address in device memory, which may be null. The recipes below take one.
template <class Recipe>
struct with_address : Recipe {
  const void* address;
};

// The address is that of a partial for each column, which a scan folds in before its own items.
template <class Recipe, class Planned>
struct continuing_recipe : Recipe {
  static constexpr bool goes_on_by_column = true;

  template <class Out, class A>
  COHORT_DEVICE Out finish(const optional<A>& total, index column = 0) {
    const auto* before = static_cast<const partial<Planned>*>(this->address);
    const optional<A> earlier = before != nullptr ? before[column].template get<A>() : optional<A>{};
    return Recipe::template finish<Out>(join(this->op, earlier, total));
  }
};

// A reverse scan's total has the later item as its left operand.
template <class Op>
struct flipped {
  Op op;

  template <class A>
  COHORT_DEVICE A operator()(const A& earlier, const A& later) {
    return combine(op, later, earlier);
  }
};

template <class Op, class A, bool Reverse>
using in_scan_order = choose<Reverse && !commutes<Op, A>, flipped<Op>, Op>;

}  // namespace cohort::detail
