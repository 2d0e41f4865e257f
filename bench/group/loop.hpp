// Times a collective in a dependent loop in registers, with the chip full, and checks it against a serial loop.
//
// A *problem* gives `item`, `threads` (of a block), `items` (of a thread), `make(bits)` for its data, and
// `serial(x)`, which does one round for one group's items on the host. A *side* does that round on the device.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include <cohort/cohort.hpp>

#include "support/cuda_check.hpp"
#include "support/hash.hpp"
#include "support/session.hpp"

namespace co = cohort;

namespace bench {

inline constexpr int rounds = 500;

struct measured {
  double us = std::numeric_limits<double>::infinity();
  cudaFuncAttributes attributes{};

  friend bool operator<(const measured& a, const measured& b) { return a.us < b.us; }
};

template <class Kernel, class... Arguments>
measured time_kernel(const co::launch_config& config, Kernel* kernel, Arguments... arguments) {
  measured result{.us = time_us([&] { co::launch(config, kernel, arguments...); })};
  check(cudaFuncGetAttributes(&result.attributes, kernel));
  return result;
}

inline void record(const session& run, const std::string& name, const measured& ours, const std::string& peer,
                   const measured& theirs, std::optional<double> floor_us = {}) {
  run.record({name, ours.us, floor_us, peer, theirs.us});
  run.note(name, "registers", ours.attributes.numRegs, peer, theirs.attributes.numRegs);
  run.note(name, "shared_bytes", static_cast<long long>(ours.attributes.sharedSizeBytes), peer,
           static_cast<long long>(theirs.attributes.sharedSizeBytes));
}

// The most blocks of this size that the chip holds at once.
inline int blocks_on_chip(int threads) {
  int multiprocessors = 0;
  int resident_threads = 0;
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  check(cudaDeviceGetAttribute(&resident_threads, cudaDevAttrMaxThreadsPerMultiProcessor, 0));
  return multiprocessors * (resident_threads / threads);
}

template <class Problem>
using tile_of = co::items<typename Problem::item, Problem::items>;

template <class Problem, class Side>
__global__ void __launch_bounds__(Problem::threads)
    repeat(const tile_of<Problem>* in, tile_of<Problem>* out, int count, Side side) {
  const unsigned thread = blockIdx.x * Problem::threads + threadIdx.x;
  auto x = in[thread];
#pragma unroll 1
  for (int round = 0; round < count; ++round) side(x);
  out[thread] = x;
}

// One problem's data, and what the serial loop makes of its last group.
template <class Problem>
class loop {
  using item = typename Problem::item;

 public:
  // By default there are four waves of blocks, so a side that fits fewer blocks on the chip pays for that.
  loop(std::string name, int group_threads, const co::launch_config& kind = {},
       int blocks = 4 * blocks_on_chip(Problem::threads))
      : name_(std::move(name)),
        config_(kind),
        in_(hashed<item>(blocks * Problem::threads * Problem::items, make_item{})) {
    config_.grid = blocks;
    config_.block = Problem::threads;
    const auto all = in_.to_host();
    expected_.assign(all.end() - group_threads * Problem::items, all.end());
    for (int round = 0; round < rounds; ++round) Problem::serial(std::span{expected_});
  }

  template <class Side>
  measured time(Side side) const {
    co::buffer<item> out(in_.size());
    check(cudaMemset(out.data(), 0xff, out.size() * sizeof(item)));
    const auto result =
        time_kernel(config_, repeat<Problem, Side>, reinterpret_cast<const tile_of<Problem>*>(in_.data()),
                    reinterpret_cast<tile_of<Problem>*>(out.data()), rounds, side);
    const auto all = out.to_host();
    require(std::equal(expected_.rbegin(), expected_.rend(), all.rbegin(), agree), name_);
    return result;
  }

  // Records our side against the fastest of the peer's.
  template <class Ours, class... Theirs>
  void compare(const session& run, const std::string& peer, Ours ours, Theirs... theirs) const {
    record(run, name_, time(ours), peer, std::min({time(theirs)...}));
  }

  struct make_item {
    __device__ item operator()(unsigned bits) const { return Problem::make(bits); }
  };

 private:
  static bool agree(const item& expected, const item& found) {
    if constexpr (std::is_floating_point_v<item>) {
      return std::abs(found - expected) <= 5e-5 * std::abs(expected);
    } else {
      return found == expected;
    }
  }

  std::string name_;
  co::launch_config config_;
  co::buffer<item> in_;
  std::vector<item> expected_;
};

}  // namespace bench
