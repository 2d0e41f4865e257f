// A machine is what a launcher runs on. This one has the kernels that were compiled into the program; the C library has
// another, which compiles them at run time.
#pragma once

#include <cstddef>
#include <string_view>

#include <cohort/host/error.hpp>
#include <cohort/host/workspace.hpp>
#include <cohort/target/host.hpp>

namespace cohort::detail {

struct kernel_shape {
  index blocks = 1;
  int threads = 1;
  std::size_t shared_bytes = 0;
  bool overlaps_previous = false;
  bool cooperative = false;  // All blocks are resident at once, so they are at most blocks_to_fill.
};

struct linked_machine {
  std::string_view name;  // of the algorithm, for errors
  target::stream queue = nullptr;

  // A rehearsal calls this for each kernel that the call will launch.
  template <class Entry>
  void prepare(Entry /*entry*/) const {}

  template <class Entry>
  [[nodiscard]] int arch(Entry /*entry*/) const {
    int found = 0;
    check(target::compiled_arch<Entry>(found), name);
    return found;
  }

  template <class Entry>
  [[nodiscard]] auto facts(Entry /*entry*/, int arch) const {
    return Entry::facts(arch);
  }

  template <class Entry>
  [[nodiscard]] int blocks_to_fill(Entry /*entry*/, int threads, std::size_t shared_bytes) const {
    int blocks = 0;
    check(target::blocks_to_fill(blocks, reinterpret_cast<const void*>(target::kernel_of<Entry>()), threads,
                                 shared_bytes),
          name);
    return blocks;
  }

  [[nodiscard]] int most_shared_bytes() const {
    int bytes = 0;
    check(target::most_shared_bytes(bytes), name);
    return bytes;
  }

  // The arguments have the very types of the kernel's parameters.
  template <class Entry, class... Arguments>
  void launch(Entry /*entry*/, kernel_shape shape, const Arguments&... arguments) const {
    check(target::launch<Arguments...>({.grid = {static_cast<unsigned>(shape.blocks), 1, 1},
                                        .block = {static_cast<unsigned>(shape.threads), 1, 1},
                                        .shared_bytes = shape.shared_bytes,
                                        .queue = queue,
                                        .cooperative = shape.cooperative,
                                        .overlaps_previous = shape.overlaps_previous,
                                        .shared_is_allowed = true},
                                       target::kernel_of<Entry>(), arguments...),
          name);
  }

  [[nodiscard]] temporary borrow(std::size_t bytes) const { return {name, bytes, queue}; }

  void fill(void* to, int byte, std::size_t bytes) const { check(target::fill_bytes(to, byte, bytes, queue), name); }

  // Returns once the bytes have arrived.
  void copy(void* to, const void* from, std::size_t bytes) const { check(target::copy(to, from, bytes, queue), name); }
};

}  // namespace cohort::detail
