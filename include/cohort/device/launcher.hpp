// Runs a device-wide algorithm: its workspace, its kernels and their policies.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include <cohort/core/math.hpp>
#include <cohort/device/arrays.hpp>
#include <cohort/host/error.hpp>
#include <cohort/host/options.hpp>
#include <cohort/host/workspace.hpp>
#include <cohort/kernel/policy.hpp>
#include <cohort/target/host.hpp>

namespace cohort {
namespace detail {

// A kernel with the policy that it was compiled with.
template <class Call>
struct tuned_kernel {
  void (*function)(Call);
  policy_type<Call> policy;
  int arch;
  int blocks_to_fill;

  [[nodiscard]] int tile_items() const { return policy.block_threads * policy.items_per_thread; }
};

struct kernel_shape {
  index blocks = 1;
  int threads = 1;
  std::size_t shared_bytes = 0;
  bool overlaps_previous = false;
};

// An algorithm is one function that runs twice. The rehearsal checks the arguments and adds up the workspace, but
// starts nothing. So every refusal comes before the first launch.
class launcher {
 public:
  explicit launcher(std::string_view algorithm) : name_(algorithm) {}
  launcher(std::string_view algorithm, target::stream on, void* memory, bool checked)
      : name_(algorithm), queue_(on), memory_(static_cast<char*>(memory)), rehearses_(false), validates_(checked) {}

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] target::stream queue() const { return queue_; }
  [[nodiscard]] bool validates() const { return validates_; }
  [[nodiscard]] std::size_t bytes_taken() const { return taken_; }

  template <class T>
  T* take(index count) {
    const std::size_t at = round_up(taken_, workspace_alignment);
    taken_ = at + static_cast<std::size_t>(count) * sizeof(T);
    return rehearses_ ? nullptr : reinterpret_cast<T*>(memory_ + at);
  }

  void clear(void* first, std::size_t bytes) const {
    if (!rehearses_) check(target::fill_bytes(first, 0, bytes, queue_), name_);
  }

  template <class Selector, class Call>
  tuned_kernel<Call> inspect(void (*kernel)(Call)) const {
    tuned_kernel<Call> found{kernel, {}, 0, 0};
    check(target::compiled_arch(found.arch, reinterpret_cast<const void*>(kernel)), name_);
    found.policy = usable_selector<Selector, Call>{}(Call::describe(found.arch));
    found.blocks_to_fill = blocks_to_fill(kernel, found.policy.block_threads, Call::shared_bytes(found.policy));
    return found;
  }

  template <class Call>
  int blocks_to_fill(void (*kernel)(Call), int threads, std::size_t shared_bytes) const {
    int blocks = 0;
    check(target::blocks_to_fill(blocks, reinterpret_cast<const void*>(kernel), threads, shared_bytes), name_);
    if (blocks == 0)
      fail(name_, "this GPU cannot run a block of ", threads, " threads with ", shared_bytes, " shared bytes");
    return blocks;
  }

  template <class... Parameters>
  void start(kernel_shape shape, void (*kernel)(Parameters...), std::type_identity_t<Parameters>... arguments) const {
    const index blocks = checked_size(shape.blocks, name_, "the number of blocks that this input takes", 1, 0x7fffffff);
    if (rehearses_) return;
    check(target::launch<Parameters...>({.grid = {static_cast<unsigned>(blocks), 1, 1},
                                         .block = {static_cast<unsigned>(shape.threads), 1, 1},
                                         .shared_bytes = shape.shared_bytes,
                                         .queue = queue_,
                                         .overlaps_previous = shape.overlaps_previous,
                                         .shared_is_allowed = true},
                                        kernel, arguments...),
          name_);
  }

  template <class Call>
  void start(const tuned_kernel<Call>& kernel, index blocks, const Call& call, bool overlaps_previous = false) const {
    start({blocks, kernel.policy.block_threads, Call::shared_bytes(kernel.policy),
           overlaps_previous && kernel.arch >= 90},
          kernel.function, call);
  }

 private:
  std::string_view name_;
  target::stream queue_ = nullptr;
  char* memory_ = nullptr;
  bool rehearses_ = true;
  bool validates_ = false;
  std::size_t taken_ = 0;
};

// The selector in co::tune, or else the call's default one.
template <class Call, class... Options>
using selector_type = typename choose<has_option<kind::tune, Options...>, option_type<kind::tune, Options...>,
                                      type_is<typename Call::default_selector>>::type;

template <class Algorithm, class... Arguments>
std::size_t rehearse(Arguments&... arguments) {
  launcher rehearsal{Algorithm::name};
  Algorithm::run(rehearsal, arguments...);
  return rehearsal.bytes_taken();
}

// An entry point. Algorithm has a `name`, and `run(launcher, arguments...)`.
template <class Algorithm>
struct device_algorithm {
  template <class... Arguments>
  void operator()(Arguments&&... arguments) const {
    constexpr bool checked = has_option<kind::checked, bare<Arguments>...>;
    target::stream queue = nullptr;
    if constexpr (has_option<kind::on, bare<Arguments>...>) queue = get_option<kind::on>(arguments...).stream;
    if (checked && target::is_capturing(queue))
      fail(Algorithm::name, "co::checked waits, so it cannot be captured in a graph");

    const std::size_t bytes = rehearse<Algorithm>(arguments...);
    const temporary memory{Algorithm::name, bytes, queue, get_option<kind::workspace>(arguments...)};
    if constexpr (has_option<kind::workspace, bare<Arguments>...>) {
      const memory_span used = memory_of(static_cast<const char*>(memory.get()), bytes);
      if ((reaches(arguments, used) || ...)) fail(Algorithm::name, "the workspace overlaps an array");
    }
    launcher performance{Algorithm::name, queue, memory.get(), checked};
    Algorithm::run(performance, arguments...);
  }
};

}  // namespace detail

namespace device {

/// The bytes of co::workspace that `algorithm` needs for these arguments on the current device. It may be 0.
template <class Algorithm, class... Arguments>
std::size_t required_workspace(detail::device_algorithm<Algorithm> /*algorithm*/, Arguments&&... arguments) {
  return detail::workspace_size(detail::rehearse<Algorithm>(arguments...));
}

}  // namespace device
}  // namespace cohort
