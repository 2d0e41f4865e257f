// Runs a device-wide algorithm: its workspace, its kernels and their policies.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <cohort/core/math.hpp>
#include <cohort/device/arrays.hpp>
#include <cohort/device/machine.hpp>
#include <cohort/host/error.hpp>
#include <cohort/host/options.hpp>
#include <cohort/host/workspace.hpp>
#include <cohort/kernel/launch/entry.hpp>
#include <cohort/target/host.hpp>

namespace cohort {
namespace detail {

// A kernel with the policy that it was compiled with.
template <class Entry>
struct tuned_kernel : kernel_facts<policy_type<typename Entry::call>> {
  int arch;
  int blocks_to_fill;

  [[nodiscard]] int tile_items() const { return this->policy.block_threads * this->policy.items_per_thread; }
};

// An algorithm is one function that runs twice. The rehearsal checks the arguments and adds up the workspace, but
// starts nothing. So every refusal comes before the first launch.
template <class Machine>
class basic_launcher {
 public:
  // `allowance` is the size of the caller's workspace.
  explicit basic_launcher(const Machine& machine, std::size_t allowance = any_workspace)
      : machine_(machine), allowance_(allowance) {}
  basic_launcher(const Machine& machine, void* memory, bool checked, std::size_t allowance = any_workspace)
      : machine_(machine),
        allowance_(allowance),
        memory_(static_cast<char*>(memory)),
        rehearses_(false),
        validates_(checked) {}

  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] std::string_view name() const { return machine_.name; }
  [[nodiscard]] bool rehearses() const { return rehearses_; }
  [[nodiscard]] bool validates() const { return validates_; }
  [[nodiscard]] std::size_t bytes_taken() const { return max_of(taken_, most_taken_); }

  // Whether the workspace holds all that take_more() takes. If not, it is given back, and there may be a slower way.
  [[nodiscard]] bool has_room_for(auto take_more) {
    const std::size_t before = taken_;
    take_more();
    if (workspace_size(taken_) <= allowance_) return true;
    taken_ = before;
    return false;
  }

  // Points `array` at room for `count` items in the workspace.
  template <class T>
  void take(T*& array, index count, std::size_t item_bytes = sizeof(T)) {
    const std::size_t at = round_up(taken_, workspace_alignment);
    taken_ = at + static_cast<std::size_t>(count) * item_bytes;
    array = rehearses_ ? nullptr : reinterpret_cast<T*>(memory_ + at);
  }

  // Room that a step takes for an array. So it has an address even in a rehearsal, which overlaps no other.
  [[nodiscard]] void* take_bytes(std::size_t bytes) {
    const std::uintptr_t nowhere = (std::uintptr_t{1} << 62) + round_up(taken_, workspace_alignment);
    char* room = nullptr;
    take(room, static_cast<index>(std::max(bytes, std::size_t{1})));
    return rehearses_ ? reinterpret_cast<void*>(nowhere) : room;  // NOLINT(performance-no-int-to-ptr)
  }

  // Calls step() on the kernels of another machine.
  void on(const Machine& other, auto step) {
    const Machine own = std::exchange(machine_, other);
    step();
    machine_ = own;
  }

  // Calls step(), whose offsets are the library's own.
  void without_checks(auto step) {
    const bool before = std::exchange(validates_, false);
    step();
    validates_ = before;
  }

  // Calls step(), whose kernels are the last to use what it takes. Later steps get the same room.
  void for_a_while(auto step) {
    const std::size_t before = taken_;
    step();
    most_taken_ = bytes_taken();
    taken_ = before;
  }

  void fill(void* first, int byte, std::size_t bytes) const {
    if (!rehearses_) machine_.fill(first, byte, bytes);
  }

  void clear(void* first, std::size_t bytes) const { fill(first, 0, bytes); }

  template <class Entry>
  tuned_kernel<Entry> inspect(Entry entry) const {
    const int arch = machine_.arch(entry);
    const auto facts = machine_.facts(entry, arch);
    return {facts, arch, blocks_to_fill(entry, facts.policy.block_threads, facts.shared_bytes)};
  }

  template <class Entry>
  int blocks_to_fill(Entry entry, int threads, std::size_t shared_bytes) const {
    const int blocks = machine_.blocks_to_fill(entry, threads, shared_bytes);
    if (blocks == 0)
      fail(name(), "this GPU cannot run a block of ", threads, " threads with ", shared_bytes, " shared bytes");
    return blocks;
  }

  template <class Entry, class... Arguments>
  void start(kernel_shape shape, Entry entry, const Arguments&... arguments) const {
    checked_size(shape.blocks, name(), "the number of blocks that this input takes", 1, 0x7fffffff);
    if (rehearses_) return static_cast<void>(machine_.prepare(entry));
    shape.overlaps_previous = shape.overlaps_previous && machine_.arch(entry) >= 90;
    machine_.launch(entry, shape, arguments...);
  }

  template <class Entry>
  void start(const tuned_kernel<Entry>& kernel, index blocks, const typename Entry::call& call,
             bool overlaps_previous = false) const {
    start({blocks, kernel.policy.block_threads, kernel.shared_bytes, overlaps_previous}, Entry{},
          stamp_for(kernel.arch, kernel.policy), call);
  }

  // For a kernel with grid barriers. It gets fewer blocks if so many cannot be resident at once.
  template <class Entry>
  void start_together(const tuned_kernel<Entry>& kernel, index blocks, const typename Entry::call& call) const {
    start({.blocks = min_of(blocks, index{kernel.blocks_to_fill}),
           .threads = kernel.policy.block_threads,
           .shared_bytes = kernel.shared_bytes,
           .cooperative = true},
          Entry{}, stamp_for(kernel.arch, kernel.policy), call);
  }

 private:
  Machine machine_;
  std::size_t allowance_;
  char* memory_ = nullptr;
  bool rehearses_ = true;
  bool validates_ = false;
  std::size_t taken_ = 0;
  std::size_t most_taken_ = 0;
};

// The selector in co::tune, or else the call's default one.
template <class Call, class... Options>
using selector_type = typename choose<has_option<kind::tune, Options...>, option_type<kind::tune, Options...>,
                                      type_is<typename Call::default_selector>>::type;

template <class Algorithm, class... Arguments>
std::size_t rehearse(std::size_t allowance, Arguments&... arguments) {
  basic_launcher launcher{linked_machine{Algorithm::name}, allowance};
  Algorithm::run(launcher, arguments...);
  return launcher.bytes_taken();
}

template <class... Arguments>
target::stream stream_among([[maybe_unused]] const Arguments&... arguments) {
  if constexpr (has_option<kind::on, Arguments...>) {
    return get_option<kind::on>(arguments...).stream;
  } else {
    return nullptr;
  }
}

template <class... Arguments>
std::size_t allowance_among([[maybe_unused]] const Arguments&... arguments) {
  if constexpr (has_option<kind::workspace, Arguments...>) {
    return get_option<kind::workspace>(arguments...).bytes;
  } else {
    return any_workspace;
  }
}

template <class... Arguments>
void refuse_any_in_workspace([[maybe_unused]] std::string_view where, [[maybe_unused]] const void* memory,
                             [[maybe_unused]] std::size_t bytes, [[maybe_unused]] const Arguments&... arguments) {
  if constexpr (has_option<kind::workspace, Arguments...>) {
    (refuse_in_workspace(where, arguments, memory_of(static_cast<const char*>(memory), bytes)), ...);
  }
}

// An entry point. Algorithm has a `name`, and `run(launcher, arguments...)`.
template <class Algorithm>
struct device_algorithm {
  template <class... Arguments>
  void operator()(Arguments&&... arguments) const {
    constexpr bool checked = has_option<kind::checked, bare<Arguments>...>;
    const target::stream queue = stream_among(arguments...);
    if (checked && target::is_capturing(queue))
      fail(Algorithm::name, "co::checked waits, so it cannot be captured in a graph");

    const std::size_t allowance = allowance_among(arguments...);
    const std::size_t bytes = rehearse<Algorithm>(allowance, arguments...);
    const temporary memory{Algorithm::name, bytes, queue, get_option<kind::workspace>(arguments...)};
    refuse_any_in_workspace(Algorithm::name, memory.get(), bytes, arguments...);
    basic_launcher launcher{linked_machine{Algorithm::name, queue}, memory.get(), checked, allowance};
    Algorithm::run(launcher, arguments...);
  }
};

}  // namespace detail

namespace device {

/// The bytes of co::workspace that `algorithm` needs for these arguments on the current device. It may be 0.
template <class Algorithm, class... Arguments>
std::size_t required_workspace(detail::device_algorithm<Algorithm> /*algorithm*/, Arguments&&... arguments) {
  return detail::workspace_size(detail::rehearse<Algorithm>(detail::any_workspace, arguments...));
}

}  // namespace device
}  // namespace cohort
