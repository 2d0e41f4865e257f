// Sorts numbers in shared memory that lie near their places, by exchanges between neighbours.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/items.hpp>
#include <cohort/core/math.hpp>
#include <cohort/group/block.hpp>
#include <cohort/target/memory.hpp>

namespace cohort::detail {

// Steps that order the even and the odd pairs in turn sort any stretch of as many numbers. A round has so many steps.
inline constexpr int exchange_steps = 8;

// The numbers that a thread owns: twice an odd count, so that reading them in pairs meets no bank conflicts.
COHORT_ANYWHERE constexpr int exchange_grain(int least) { return (least + 1) / 4 * 4 + 2; }

// In a round, a thread reads its grain and what can reach it from both sides, and takes the steps in registers.
// `numbers` has room to read that much before and after it. No number crosses a wall, and wall i is before number i.
template <int Threads, int N, bool HasWalls>
class neighbour_exchanges {
  static constexpr int grain = exchange_grain(N);
  static constexpr int reach = exchange_steps;
  static constexpr int width = grain + 2 * reach;
  using Window = items<unsigned, width>;
  using Pair = items<unsigned, 2>;
  using Walls = items<unsigned, divide_up(width, 32)>;

 public:
  // With a word before and some after them, which may hold anything
  static constexpr int wall_words = Threads * N / 32 + 2 + divide_up(width, 32);

  COHORT_DEVICE neighbour_exchanges(block<Threads> group, unsigned* numbers, int size, const unsigned* walls)
      : group_(group), own_(numbers + group.rank() * grain), left_(size - group.rank() * grain), walls_(walls) {}

  // No stretch that is out of order is longer than `longest`. It ends with a barrier.
  COHORT_DEVICE void sort(int longest) const {
    COHORT_NO_UNROLL
    for (int steps = 0; steps < longest; steps += exchange_steps) {
      Window window{};
      if (left_ > 0) window = read();
      group_.sync();
      if (left_ > 0) write(after_steps(window));
      group_.sync();
    }
  }

 private:
  COHORT_DEVICE Window read() const {
    Window window;
    COHORT_UNROLL
    for (int i = 0; i < width; i += 2) {
      const auto pair = target::read_wide<Pair>(own_ + i - reach);
      window[i] = pair[0], window[i + 1] = pair[1];
    }
    const int before = group_.rank() * grain;
    if (before < reach || left_ < grain + reach) {
      COHORT_UNROLL
      for (int i = 0; i < width; ++i)
        window[i] = i < reach && reach - i > before ? 0 : i - reach < left_ ? window[i] : ~0U;
    }
    return window;
  }

  COHORT_DEVICE Walls read_walls() const {
    Walls own{};
    const int first = group_.rank() * grain - reach + 32;
    COHORT_UNROLL
    for (int i = 0; HasWalls && i < divide_up(width, 32); ++i) {
      const unsigned* from = walls_ + first / 32 + i;
      own[i] = static_cast<unsigned>((static_cast<unsigned long long>(from[1]) << 32 | from[0]) >> first % 32);
    }
    return own;
  }

  // The steps follow each other across the window, so that few walls are needed at a time.
  COHORT_DEVICE Window after_steps(Window x) const {
    const Walls walls = read_walls();
    COHORT_UNROLL
    for (int front = 0; front < width + reach; front += 2) {
      COHORT_UNROLL
      for (int step = 0; step < exchange_steps; ++step) {
        const int i = front - step;
        if (i < 0 || i + 1 >= width) continue;
        const auto wall = static_cast<unsigned>(static_cast<int>(walls[(i + 1) / 32] << (31 - (i + 1) % 32)) >> 31);
        const unsigned lesser = min_of(x[i], x[i + 1] | wall);
        x[i + 1] = HasWalls ? x[i] + x[i + 1] - lesser : max_of(x[i], x[i + 1]);
        x[i] = lesser;
      }
    }
    return x;
  }

  COHORT_DEVICE void write(const Window& window) const {
    COHORT_UNROLL
    for (int i = 0; i < grain; i += 2) target::write_wide(own_ + i, Pair{window[reach + i], window[reach + i + 1]});
  }

  block<Threads> group_;
  unsigned* own_;
  int left_;  // numbers from the thread's first on
  const unsigned* walls_;
};

}  // namespace cohort::detail
