// How a chain's totals lie in memory.
#pragma once

#include <cohort/coop/detail/restarts.hpp>
#include <cohort/core/bytes.hpp>
#include <cohort/core/chain.hpp>
#include <cohort/core/config.hpp>
#include <cohort/target/signals.hpp>

namespace cohort::detail {

// An open total has no head. A closed one owes nothing to earlier tiles.
enum class posted : unsigned { not_yet, open, closed };  // NOLINT(performance-enum-size): fills a register

// A batch's slot holds its own total while that is open, and then the running total. Each word carries the state beside
// its part of the total, so a reader needs no fence.
//
// All waiting tiles poll the same few lines of the L2 cache, which can limit the whole chain. So words are few, and the
// slots' first words lie side by side, then their second words, and so on.
template <class T>
class chain_slots {
  static constexpr int count = slot_words(posted_bytes<T>);

  // Two words carry three of these: one each, and a half of the one between.
  using parts = words<6 * round_up(count, 2)>;
  COHORT_DEVICE static constexpr int whole_part(int i) { return i / 2 * 3 + i % 2 * 2; }
  COHORT_DEVICE static constexpr int shared_part(int i) { return i / 2 * 3 + 1; }

 public:
  struct content {
    T value;
    posted state;
  };

  COHORT_DEVICE explicit chain_slots(const chain<T>& memory)
      : first_(memory.words + 1), slots_(chain_slot_count(memory.tiles)) {}

  COHORT_DEVICE void post(int slot, const flagged<T>& total) const {
    parts value{};
    COHORT_COPY_BYTES(value.word, static_cast<const void*>(&total.value), sizeof(T));
    const auto state = static_cast<unsigned>(total.has_head != 0 ? posted::closed : posted::open);
    COHORT_UNROLL
    for (int i = 0; i < count; ++i) {
      const unsigned high = (value.word[shared_part(i)] >> i % 2 * 16) << 16 | state;
      target::write_signal(word(slot, i), target::signal{high} << 32 | value.word[whole_part(i)]);
    }
  }

  // Not yet posted, unless all of the slot's words come from one post.
  COHORT_DEVICE content read(int slot) const {
    parts value{};
    unsigned state = 0;
    COHORT_UNROLL
    for (int i = 0; i < count; ++i) {
      const target::signal found = target::read_signal(word(slot, i));
      const auto high = static_cast<unsigned>(found >> 32);
      const unsigned own_state = sizeof(T) <= 4 ? high : high & 0xffff;
      value.word[whole_part(i)] = static_cast<unsigned>(found);
      value.word[shared_part(i)] |= high >> 16 << i % 2 * 16;
      state = i == 0 || state == own_state ? own_state : 0;
    }
    return {from_bytes<T>(value), static_cast<posted>(state)};
  }

 private:
  COHORT_DEVICE target::signal* word(int slot, int i) const { return first_ + (i * slots_ + slot); }

  target::signal* first_;
  index slots_;
};

}  // namespace cohort::detail
