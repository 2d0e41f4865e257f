// Lanes trade the pieces of their runs by shuffles, so that each access of a warp covers whole sectors and lines.
#pragma once

#include <cohort/core/config.hpp>
#include <cohort/core/math.hpp>
#include <cohort/target/memory.hpp>
#include <cohort/target/warp.hpp>

namespace cohort::detail {

// Each trade has `place(rank, i)`, the piece of the tile that a thread's i-th access moves; `to_accesses`, which gives
// a thread those pieces for the ones of its own run; and `to_runs`, which is the inverse.

template <class Pieces>
struct no_trade {
  COHORT_DEVICE static int place(int rank, int i) { return rank * Pieces::count + i; }
  COHORT_DEVICE static Pieces to_accesses(int /*rank*/, const Pieces& x) { return x; }
  COHORT_DEVICE static Pieces to_runs(int /*rank*/, const Pieces& x) { return x; }
};

// For an even number of pieces. It transposes each square of a team of lanes and as many pieces.
template <class Pieces>
class trade_in_teams {
  static constexpr int count = Pieces::count;
  static constexpr int team = min_of(count & -count, 8);
  static constexpr int spacing = target::warp_size / team;  // between the lanes of a team

 public:
  COHORT_DEVICE static int place(int rank, int i) {
    const int seat = rank / spacing % team;
    return (rank - seat * spacing) * count + seat + (i % team * spacing * count + i / team * team);
  }

  COHORT_DEVICE static Pieces to_accesses(int rank, Pieces x) {
    COHORT_UNROLL
    for (int bit = 1; bit < team; bit *= 2) {
      const bool upper = (rank & bit * spacing) != 0;
      COHORT_UNROLL
      for (int i = 0; i < count; ++i) {
        if ((i & bit) != 0) continue;
        COHORT_UNROLL
        for (int w = 0; w < Pieces::width / 4; ++w) {
          auto& low = x.at[i].part[w];
          auto& high = x.at[i | bit].part[w];
          const auto got = target::shuffle<target::route::across>(target::all_lanes, upper ? low : high, bit * spacing);
          low = upper ? got : low;
          high = upper ? high : got;
        }
      }
    }
    return x;
  }

  COHORT_DEVICE static Pieces to_runs(int rank, const Pieces& x) { return to_accesses(rank, x); }
};

// For an odd number of pieces. Piece q of the warp stands at place q % count of its run, and is accessed by lane q
// % 32. Those two numbers name it, so one shuffle for each place brings every piece to its lane, which then reorders
// its own.
template <class Pieces>
class trade_in_warp {
  static constexpr int count = Pieces::count;
  static constexpr int lanes = target::warp_size;

 public:
  COHORT_DEVICE static int place(int rank, int i) { return (rank - rank % lanes) * count + rank % lanes + i * lanes; }

  COHORT_DEVICE static Pieces to_accesses(int rank, Pieces x) {
    // An odd number is its own inverse modulo 8, and a step of Newton's method doubles the bits.
    constexpr int inverse = count % lanes * (2 - count % lanes * (count % lanes));
    COHORT_UNROLL
    for (int j = 0; j < count; ++j) x.at[j] = from_lane(x.at[j], (rank - j) * inverse);
    const Pieces turned = turn<1, 1>(x, rank % lanes % count);
    COHORT_UNROLL
    for (int i = 0; i < count; ++i) x.at[i] = turned.at[i * lanes % count];
    return x;
  }

  COHORT_DEVICE static Pieces to_runs(int rank, const Pieces& x) {
    Pieces own;
    COHORT_UNROLL
    for (int i = 0; i < count; ++i) own.at[i * lanes % count] = x.at[i];
    own = turn<count - 1, 1>(own, rank % lanes % count);
    COHORT_UNROLL
    for (int j = 0; j < count; ++j) own.at[j] = from_lane(own.at[j], rank * count + j);
    return own;
  }

 private:
  template <class Piece>
  COHORT_DEVICE static Piece from_lane(const Piece& x, int lane) {
    return target::shuffle<target::route::from_lane>(target::all_lanes, x, lane & (lanes - 1));
  }

  // Piece i takes the one that stands `times` Steps on, going round. The bits of `times` below Bit are done.
  template <int Step, int Bit>
  COHORT_DEVICE static Pieces turn(const Pieces& x, [[maybe_unused]] int times) {
    if constexpr (Bit < min_of(count, lanes)) {
      Pieces next;
      COHORT_UNROLL
      for (int i = 0; i < count; ++i)
        next.at[i] = target::pick((times & Bit) != 0, x.at[(i + Bit * Step) % count], x.at[i]);
      return turn<Step, 2 * Bit>(next, times);
    } else {
      return x;
    }
  }
};

template <class Pieces, bool Trades>
using piece_trade =
    choose<!Trades, no_trade<Pieces>, choose<Pieces::count % 2 == 0, trade_in_teams<Pieces>, trade_in_warp<Pieces>>>;

}  // namespace cohort::detail
