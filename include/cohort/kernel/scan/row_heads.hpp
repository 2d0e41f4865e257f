// The rows of a tile at which a scan starts again, as bits in shared memory. They count in the order of the scan.
#pragma once

#include <cohort/coop/load_balance.hpp>
#include <cohort/core/config.hpp>
#include <cohort/group/block.hpp>
#include <cohort/kernel/segments/forms.hpp>
#include <cohort/kernel/segments/runs.hpp>
#include <cohort/target/signals.hpp>

namespace cohort::detail {

inline constexpr int most_marked_rows = 16 * 1024;

// The heads of up to 32 neighbouring rows.
struct head_bits {
  unsigned bits;

  COHORT_DEVICE bool operator[](int i) const { return (bits >> i & 1) != 0; }
};

template <class Segments, bool Reverse>
class row_heads {
 public:
  COHORT_DEVICE explicit row_heads(unsigned char* memory) : words_(reinterpret_cast<unsigned*>(memory)) {}

  // The tile has rows [first, first + count), and the offsets `near` may lie in it. The block must sync before it reads
  // the heads.
  template <int Threads>
  COHORT_DEVICE void mark(block<Threads> group, Segments& segments, index first, int count,
                          [[maybe_unused]] among near) const {
    for (int i = group.rank(); i < count / 32 + 2; i += Threads) words_[i] = 0;
    group.sync();
    // A reverse scan starts each segment at its last row, which lies just before an offset.
    const index start = first + (Reverse ? 1 : 0);
    const auto set = [&](unsigned place) {
      const unsigned row = Reverse ? static_cast<unsigned>(count) - 1 - place : place;
      target::set_bits(words_ + row / 32, 1U << row % 32);
    };
    if constexpr (is_key_runs<Segments>) {
      using Key = value_at<typename Segments::keys_type>;
      for (int place = group.rank(); place < count; place += Threads) {
        const index later = start + place;
        if (later == 0 || later == segments.items) continue;
        const Key left = segments.keys[later - 1];
        const Key right = segments.keys[later];
        if (!static_cast<bool>(segments.equal(left, right))) set(static_cast<unsigned>(place));
      }
    } else {
      visit_offsets(group, segments.end_to_end(), near, start, count, [&](index /*i*/, unsigned place) { set(place); });
    }
  }

  COHORT_DEVICE unsigned from(int row) const {
    const unsigned* word = words_ + static_cast<unsigned>(row) / 32;
    return static_cast<unsigned>((static_cast<unsigned long long>(word[1]) << 32 | word[0]) >> (row & 31));
  }

 private:
  unsigned* words_;
};

template <bool Reverse>
class row_heads<absent, Reverse> {
 public:
  COHORT_DEVICE explicit row_heads(unsigned char* /*memory*/) {}

  template <class... Unused>
  COHORT_DEVICE static void mark(const Unused&... /*unused*/) {}

  COHORT_DEVICE static unsigned from(int /*row*/) { return 0; }
};

}  // namespace cohort::detail
