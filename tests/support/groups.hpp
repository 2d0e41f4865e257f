// Makes any group from its type, and says on the host which threads of a launch form each such group.
#pragma once

#include <algorithm>
#include <string>
#include <type_traits>
#include <vector>

#include <cohort/coop.hpp>
#include <cohort/host/launch.hpp>

namespace co = cohort;

namespace support {

struct launch {
  dim3 block;
  dim3 grid = 2;
  dim3 cluster = 1;
  bool cooperative = false;

  static int volume(dim3 sizes) { return static_cast<int>(sizes.x * sizes.y * sizes.z); }
  [[nodiscard]] int blocks() const { return volume(grid); }
  [[nodiscard]] int threads() const { return blocks() * volume(block); }

  [[nodiscard]] co::launch_config config() const {
    return {.grid = grid, .block = block, .cluster = cluster, .cooperative = cooperative};
  }
  [[nodiscard]] std::string name() const {
    return std::to_string(blocks()) + " blocks of " + std::to_string(volume(block)) + " threads";
  }
};

// The members of every group are consecutive in this numbering.
__device__ inline int thread_in_launch() {
  const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  return static_cast<int>(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * (threadIdx.z + blockDim.z * block)));
}

struct members {
  int first, size;
};

inline std::vector<members> split(const std::vector<members>& parents, int width) {
  std::vector<members> parts;
  for (const auto [first, size] : parents) {
    for (int at = 0; at < size; at += width) parts.push_back({first + at, std::min(width, size - at)});
  }
  return parts;
}

// `make()` gives the group, `launches()` the shapes to try it in, and `in(launch)` the members of each.
template <class Group>
struct group_kind;

template <int Threads>
struct group_kind<co::block<Threads>> {
  __device__ static auto make() { return co::this_block<Threads>(); }
  static std::vector<launch> launches() {
    if constexpr (Threads == 0) {
      return {{1}, {31}, {33}, {{8, 4, 3}}, {{7, 19}}, {256, 1}, {288, 1}, {413, 1}, {1024, 1}};
    } else {
      return {{Threads % 4 == 0 ? dim3{2, Threads / 4, 2} : dim3{Threads}, Threads >= 256 ? 1 : 2}};
    }
  }
  static std::vector<members> in(const launch& shape) {
    return split({{0, shape.threads()}}, launch::volume(shape.block));
  }
};

template <>
struct group_kind<co::thread> {
  __device__ static auto make() { return co::this_thread(); }
  static std::vector<launch> launches() { return {{5}}; }
  static std::vector<members> in(const launch& shape) { return split({{0, shape.threads()}}, 1); }
};

template <>
struct group_kind<co::warp> {
  __device__ static auto make() { return co::this_warp(); }
  static std::vector<launch> launches() { return {{{4, 24}}}; }
  static std::vector<members> in(const launch& shape) { return split({{0, shape.threads()}}, 32); }
};

template <int Threads, class Parent>
struct group_kind<co::part<Threads, Parent>> {
  __device__ static auto make() { return co::partition<Threads>(group_kind<Parent>::make()); }
  static std::vector<launch> launches() { return group_kind<Parent>::launches(); }
  static std::vector<members> in(const launch& shape) { return split(group_kind<Parent>::in(shape), Threads); }
};

// Where blocks are tiny, a cluster or grid has more of them than its leader takes in one round.
template <>
struct group_kind<co::cluster> {
  __device__ static auto make() { return co::this_cluster(); }
  static std::vector<launch> launches() {
    if (!has_clusters()) return {{70}};
    return {{70}, {3, 8, 8}, {45, 6, 3}, {256, {2, 2}, {2, 2}}};
  }
  static std::vector<members> in(const launch& shape) {
    return split({{0, shape.threads()}}, launch::volume(shape.cluster) * launch::volume(shape.block));
  }

  static bool has_clusters() {
#if defined(COHORT_SIMULATOR)
    return true;
#else
    int has = 0;
    return cudaDeviceGetAttribute(&has, cudaDevAttrClusterLaunch, 0) == cudaSuccess && has != 0;
#endif
  }
};

template <>
struct group_kind<co::grid> {
  __device__ static auto make() { return co::this_grid(); }
  static std::vector<launch> launches() {
    return {{70, 1, 1, true}, {2, 37, 1, true}, {{9, 5}, {3, 2}, 1, true}, {256, 3, 1, true}};
  }
  static std::vector<members> in(const launch& shape) { return {{0, shape.threads()}}; }
};

template <class... Groups>
struct group_list {
  template <class Check>
  static void for_each(Check check) {
    (check(std::type_identity<Groups>{}), ...);
  }
};

// One group for each way in which a collective can be laid out.
using groups_in_warps = group_list<co::thread, co::warp, co::part<8, co::warp>, co::part<5, co::warp>,
                                   co::part<32, co::block<>>, co::block<20>>;
using parts_of_blocks =
    group_list<co::part<64, co::block<256>>, co::part<128, co::block<200>>, co::part<96, co::block<>>>;
using blocks = group_list<co::block<100>, co::block<256>, co::block<1001>, co::block<1024>, co::block<>>;
using groups_of_blocks = group_list<co::cluster, co::grid>;

}  // namespace support
