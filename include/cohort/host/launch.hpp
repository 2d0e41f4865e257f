// Launching kernels, alike on both back ends.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <string>
#include <utility>

#include <cohort/core/traits.hpp>
#include <cohort/host/error.hpp>
#include <cohort/target/host.hpp>

namespace cohort {
namespace detail {

// One to three sizes of any integer types, or a dim3.
struct extents {
  std::array<index, 3> sizes;

  template <integer X, integer Y = int, integer Z = int>
  extents(X x, Y y = 1, Z z = 1)
      : sizes{checked_size(x, "launch", "a size"), checked_size(y, "launch", "a size"),
              checked_size(z, "launch", "a size")} {}
  extents(dim3 all) : extents(all.x, all.y, all.z) {}
};

struct byte_count {
  std::size_t bytes;

  template <integer Size>
  byte_count(Size size)
      : bytes(static_cast<std::size_t>(
            checked_size(size, "launch", "shared_bytes", 0, std::numeric_limits<int>::max()))) {}
};

inline std::array<unsigned, 3> checked_extents(const extents& given, const std::string& name,
                                               std::array<index, 3> most) {
  std::array<unsigned, 3> sizes{};
  for (std::size_t i = 0; i < 3; ++i) {
    sizes[i] = static_cast<unsigned>(checked_size(given.sizes[i], "launch", name + '.' + "xyz"[i], 1, most[i]));
  }
  return sizes;
}

}  // namespace detail

/// The shape of a launch. A size is an integer of any type, {x, y}, {x, y, z} or a dim3.
struct launch_config {
  detail::extents grid = 1;
  detail::extents block = 1;
  detail::extents cluster = 1;
  detail::byte_count shared_bytes = 0;
  cudaStream_t stream = nullptr;
  bool cooperative = false;
};

namespace detail {

inline target::launch_shape checked_shape(const launch_config& config) {
  constexpr index threads = target::max_block_threads;
  constexpr index cluster_blocks = 8;
  const target::launch_shape shape{
      .grid = checked_extents(config.grid, "grid", {std::numeric_limits<int>::max(), 65535, 65535}),
      .block = checked_extents(config.block, "block", {threads, threads, 64}),
      .cluster = checked_extents(config.cluster, "cluster", {cluster_blocks, cluster_blocks, cluster_blocks}),
      .shared_bytes = config.shared_bytes.bytes,
      .queue = config.stream,
      .cooperative = config.cooperative};
  const auto volume = [](const std::array<unsigned, 3>& sizes) { return sizes[0] * sizes[1] * sizes[2]; };
  checked_size(volume(shape.block), "launch", "the number of threads in a block", 1, threads);
  checked_size(volume(shape.cluster), "launch", "the number of blocks in a cluster", 1, cluster_blocks);
  for (std::size_t i = 0; i < 3; ++i) {
    if (shape.grid[i] % shape.cluster[i] != 0) {
      fail("launch", "a cluster of ", shape.cluster[i], " does not divide a grid of ", shape.grid[i]);
    }
  }
  return shape;
}

}  // namespace detail

/// Launches a kernel. On a GPU it returns at once; on the simulator it returns when the kernel has ended, and throws
/// what the simulator reports.
template <class... Parameters, class... Arguments>
void launch(const launch_config& config, void (*kernel)(Parameters...), Arguments&&... arguments) {
  static_assert(sizeof...(Parameters) == sizeof...(Arguments), "cohort: the kernel takes another number of arguments");
  detail::check(detail::target::launch<Parameters...>(detail::checked_shape(config), kernel,
                                                      std::forward<Arguments>(arguments)...),
                "launch");
}

/// The most blocks that a cooperative launch of this kernel may have.
template <class... Parameters>
int resident_blocks(void (*kernel)(Parameters...), const detail::extents& block, detail::byte_count shared_bytes = 0) {
  const auto threads = detail::checked_shape({.block = block}).block;
  int blocks = 0;
  detail::check(
      detail::target::resident_blocks(blocks, reinterpret_cast<const void*>(kernel),
                                      static_cast<int>(threads[0] * threads[1] * threads[2]), shared_bytes.bytes),
      "resident_blocks");
  return blocks;
}

/// Waits for the work on a stream, and throws if any of it failed.
inline void synchronize(cudaStream_t stream = nullptr) {
  detail::check(detail::target::synchronize(stream), "synchronize");
}

/// The current GPU's name, or "CPU simulator".
inline std::string device_name() {
  std::string name;
  detail::check(detail::target::device_name(name), "device_name");
  return name;
}

}  // namespace cohort
