// next_tile and chained_prefix: a running total across the whole grid, in one pass.
#pragma once

#include <cohort/coop/broadcast.hpp>
#include <cohort/coop/detail/fold.hpp>
#include <cohort/coop/detail/look_back.hpp>
#include <cohort/core/chain.hpp>
#include <cohort/core/config.hpp>
#include <cohort/core/operators.hpp>
#include <cohort/core/options.hpp>
#include <cohort/target/memory.hpp>

namespace cohort {
namespace detail {

// Tiles are numbered as they begin, so every tile that one waits for is already running.
struct next_tile_function {
  template <any_group Group, class T>
  COHORT_DEVICE chain_link<T> operator()(Group group, const chain<T>& memory) const {
    unsigned long long ticket = 0;
    if (group.rank() == 0) ticket = target::atomic_add(memory.words, 1ULL);
    return {memory, broadcast(group, static_cast<int>(ticket), 0)};
  }
};

struct chained_prefix_function {
  template <any_group Group, class T, class Total, class Op, class... Options>
  COHORT_DEVICE T operator()(Group group, const chain_link<T>& link, const Total& total, Op op,
                             Options... options) const {
    accepts<kind::init>::check<Options...>();
    static_assert(has_identity<Op, T> || has_option<kind::init, Options...>,
                  "cohort: chained_prefix needs co::init or an operator with an identity");
    const auto before = tiles_before(group, link)(convert<T>(total), op);
    return join(op, initial_value<T>(options...), before).value_or(identity<Op, T>());
  }
};

}  // namespace detail

/// next_tile(group, chain) gives the group the first tile that none has taken. Its number is `chain.tiles` or more if
/// none is left. Otherwise the group must pass it once to chained_prefix, or to a scan's co::prefix.
COHORT_OBJECT detail::next_tile_function next_tile{};

/// chained_prefix(group, link, total, op, [init]) posts the tile's total, which all threads name alike, and waits for
/// the fold of all earlier tiles' totals. That has the same bits on every run.
COHORT_OBJECT detail::chained_prefix_function chained_prefix{};

}  // namespace cohort
