// Launching kernels, alike on both back ends.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include <cohort/core/traits.hpp>
#include <cohort/host/error.hpp>
#include <cohort/target/host.hpp>

namespace cohort {
namespace detail {

// A size of any integer type. It keeps its exact value until a call that knows its name and range checks it.
class any_size {
 public:
  template <integer Size>
  any_size(Size size) : bits_(static_cast<unsigned long long>(size)), is_signed_(signed_integer<Size>) {}

  [[nodiscard]] unsigned checked(std::string_view where, std::string_view name, int least,
                                 int most = std::numeric_limits<int>::max()) const {
    return static_cast<unsigned>(is_signed_ ? checked_size(static_cast<index>(bits_), where, name, least, most)
                                            : checked_size(bits_, where, name, least, most));
  }

 private:
  unsigned long long bits_;
  bool is_signed_;
};

// One to three sizes, or a dim3.
struct extents {
  std::array<any_size, 3> sizes;

  template <integer X, integer Y = int, integer Z = int>
  extents(X x, Y y = 1, Z z = 1) : sizes{x, y, z} {}
  extents(dim3 all) : extents(all.x, all.y, all.z) {}

  [[nodiscard]] std::array<unsigned, 3> checked(std::string_view where, const std::string& name,
                                                std::array<int, 3> most) const {
    return {sizes[0].checked(where, name + ".x", 1, most[0]), sizes[1].checked(where, name + ".y", 1, most[1]),
            sizes[2].checked(where, name + ".z", 1, most[2])};
  }
};

}  // namespace detail

/// The shape of a launch. A size is an integer of any type, {x, y}, {x, y, z} or a dim3.
struct launch_config {
  detail::extents grid = 1;
  detail::extents block = 1;
  detail::extents cluster = 1;
  detail::any_size shared_bytes = 0;
  cudaStream_t stream = nullptr;
  bool cooperative = false;
};

namespace detail {

inline unsigned volume(const std::array<unsigned, 3>& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

inline target::launch_shape checked_shape(std::string_view where, const launch_config& config) {
  constexpr int threads = target::max_block_threads;
  constexpr int cluster_blocks = 8;
  const target::launch_shape shape{
      .grid = config.grid.checked(where, "grid", {std::numeric_limits<int>::max(), 65535, 65535}),
      .block = config.block.checked(where, "block", {threads, threads, 64}),
      .cluster = config.cluster.checked(where, "cluster", {cluster_blocks, cluster_blocks, cluster_blocks}),
      .shared_bytes = config.shared_bytes.checked(where, "shared_bytes", 0),
      .queue = config.stream,
      .cooperative = config.cooperative};
  checked_size(volume(shape.block), where, "the number of threads in a block", 1, threads);
  checked_size(volume(shape.cluster), where, "the number of blocks in a cluster", 1, cluster_blocks);
  for (std::size_t i = 0; i < 3; ++i) {
    if (shape.grid[i] % shape.cluster[i] != 0) {
      fail(where, "a cluster of ", shape.cluster[i], " does not divide a grid of ", shape.grid[i]);
    }
  }
  return shape;
}

// Code for an older GPU would take its own block for the whole cluster.
inline void require_cluster_code(const void* kernel) {
  int arch = 0;
  check(target::oldest_linked_arch(arch, kernel), "launch");
  if (arch < 90) fail("launch", "clusters need -arch=sm_90 or later, but the kernel was compiled for sm_", arch);
}

}  // namespace detail

/// Launches a kernel. On a GPU it returns at once; on the simulator it returns when the kernel has ended, and throws
/// what the simulator reports.
template <class... Parameters, class... Arguments, int NewestArch = detail::target::newest_arch_here>
void launch(const launch_config& config, void (*kernel)(Parameters...), Arguments&&... arguments) {
  static_assert(sizeof...(Parameters) == sizeof...(Arguments), "cohort: the kernel takes another number of arguments");
  if (kernel == nullptr) detail::fail("launch", "the kernel is a null pointer");
  const auto shape = detail::checked_shape("launch", config);
  // A unit for sm_90 may be linked with an older one, and then only its kernel can tell.
  if (NewestArch < 90 && detail::volume(shape.cluster) > 1) {
    detail::require_cluster_code(reinterpret_cast<const void*>(kernel));
  }
  detail::check(detail::target::launch<Parameters...>(shape, kernel, std::forward<Arguments>(arguments)...), "launch");
}

/// The most blocks that a cooperative launch of this kernel may have.
template <class... Parameters>
int resident_blocks(void (*kernel)(Parameters...), const detail::extents& block, detail::any_size shared_bytes = 0) {
  if (kernel == nullptr) detail::fail("resident_blocks", "the kernel is a null pointer");
  const auto shape = detail::checked_shape("resident_blocks", {.block = block, .shared_bytes = shared_bytes});
  int blocks = 0;
  detail::check(detail::target::resident_blocks(blocks, reinterpret_cast<const void*>(kernel),
                                                static_cast<int>(detail::volume(shape.block)), shape.shared_bytes),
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
