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

// The totals form a tree. Its lowest level has those of the tiles, and each node above is a whole batch of the level
// below. So all that lies before a tile is the earlier siblings of its node, of that node's parent, and so on.
template <int Batch>
struct chain_node {
  int level_size;
  int number;  // within its level
  int level_start = 0;

  COHORT_DEVICE int slot() const { return level_start + number; }
  COHORT_DEVICE int place() const { return static_cast<int>(static_cast<unsigned>(number) % Batch); }
  COHORT_DEVICE int sibling(int at) const { return slot() - place() + at; }
  COHORT_DEVICE bool ends_batch() const { return place() == Batch - 1; }

  COHORT_DEVICE chain_node parent() const {
    const auto above = [](int below) { return static_cast<int>(static_cast<unsigned>(below) / Batch); };
    return {above(level_size), above(number), level_start + level_size};
  }
};

// A slot is posted once. Each word carries the state beside its part of the total, so a reader needs no fence.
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

  // The first of the words is not a slot's: it counts the tiles begun.
  COHORT_DEVICE chain_slots(target::signal* memory, index slots) : first_(memory + 1), slots_(slots) {}

  COHORT_DEVICE void post(index slot, const flagged<T>& total) const {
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
  COHORT_DEVICE content read(index slot) const {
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
  COHORT_DEVICE target::signal* word(index slot, int i) const { return first_ + (i * slots_ + slot); }

  target::signal* first_;
  index slots_;
};

}  // namespace cohort::detail
