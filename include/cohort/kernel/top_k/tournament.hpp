// Top-k of a short segment by a warp, for numbers of up to 32 bits in their natural order.
//
// The keys lie in 32 columns, and each lane stands for the best that is left in its own. A round takes the best of the
// lanes, and then the whole warp finds the next in that column. Both are reductions of integers, which are single
// instructions from sm_80 on.
#pragma once

#include <cohort/coop/detail/key_order.hpp>
#include <cohort/coop/reduce.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/warp.hpp>
#include <cohort/kernel/top_k/candidates.hpp>

namespace cohort::detail {

class tournament {
  static constexpr int lanes = target::warp_size;
  static constexpr int row_step = lanes + 1;  // A column then lies in all banks.
  static constexpr unsigned nowhere = ~0U;

 public:
  template <class Before, class Key>
  static constexpr bool takes = is_natural<Before, Key> && sizeof(Key) <= sizeof(unsigned);

  // Each result takes a round, where a sieve's cost grows little with k.
  static constexpr int most_rounds = 32;

  COHORT_ANYWHERE static constexpr int longest_in(size_t bytes) {
    return min_of(static_cast<int>(bytes / (row_step * sizeof(unsigned))), int{lanes}) * lanes;
  }

  template <class Input, bool Descending>
  COHORT_DEVICE tournament(unsigned char* memory, const Input& keys, int length,
                           directed<Descending, natural_order<>> /*before*/)
      : ordinals_(reinterpret_cast<unsigned*>(memory)), length_(length) {
    constexpr int batch = 4;
    warp::sync();
    COHORT_NO_UNROLL
    for (int row = 0; row * lanes < length; row += batch) {
      striped_keys<warp, value_at<Input>, batch> x{.count = min_of(length - row * lanes, batch * lanes)};
      x.read(keys + row * lanes);
      COHORT_UNROLL
      for (int i = 0; i < batch; ++i) {
        const entry one{ordinal<Descending>(x.keys[i]), static_cast<unsigned>(row * lanes + x.place(i))};
        if (!x.has(i)) continue;
        ordinals_[(row + i) * row_step + warp::rank()] = one.key;
        if (one.key < own_.key || (i == 0 && row == 0)) own_ = one;
      }
    }
    warp::sync();
  }

  // The position of the best key that is left, of which there must be one.
  COHORT_DEVICE int next() {
    const entry winner = least(own_);
    const unsigned column = winner.position % lanes;
    const unsigned position = warp::rank() * lanes + column;
    entry rival{nowhere, nowhere};
    if (position < static_cast<unsigned>(length_)) {
      const unsigned key = ordinals_[warp::rank() * row_step + column];
      if (by_ordinal_then_position{}(winner, {key, position})) rival = {key, position};
    }
    rival = least(rival);
    if (static_cast<unsigned>(warp::rank()) == column) own_ = rival;
    return static_cast<int>(winner.position);
  }

 private:
  using entry = candidate<unsigned>;

  COHORT_DEVICE static entry least(entry own) {
    const unsigned key = reduce(warp{}, own.key, minimum);
    return {key, reduce(warp{}, own.key == key ? own.position : unsigned{nowhere}, minimum)};
  }

  unsigned* ordinals_;
  int length_;
  entry own_{nowhere, nowhere};
};

}  // namespace cohort::detail
