// The machine (see device/machine.hpp) that runs a plan's kernels.
#pragma once

#include <atomic>
#include <string_view>

#include <cohort/kernel/launch/entry.hpp>

#include "plan.hpp"

namespace cohort::detail {
class peers;
}

namespace cohort::detail::capi {

struct plan_machine {
  std::string_view name;
  const capi::plan* plan;
  void* stream = nullptr;
  spare_room spare{};
  peers* ranks = nullptr;  // of a sharded call

  [[nodiscard]] plan_machine with(const capi::plan& other) const { return {name, &other, stream, spare, ranks}; }

  template <class Entry>
  const kernel& prepare(Entry /*entry*/) const {
    return *plan->find(&key_of<Entry>).compiled;
  }

  template <class Entry>
  [[nodiscard]] int arch(Entry /*entry*/) const {
    return plan->arch;
  }

  template <class Entry>
  [[nodiscard]] auto facts(Entry entry, int /*arch*/) const {
    const fact_list& list = prepare(entry).facts;
    kernel_facts<policy_type<typename Entry::call>> found{{}, list[0], list[1], list[2], list[3], list[4]};
    int next = size_facts;
    for_each_field(fields{}, found.policy,
                   [&]<class T>(const char* /*name*/, T& field) { field = static_cast<T>(list[next++]); });
    return found;
  }

  // A kernel always has the same number of threads.
  template <class Entry>
  [[nodiscard]] int blocks_to_fill(Entry /*entry*/, int threads, std::size_t shared_bytes) const {
    const plan_kernel& found = plan->find(&key_of<Entry>);
    const kernel& which = *found.compiled;
    if (shared_bytes != which.facts[0]) return plan->where->blocks_to_fill(which, threads, shared_bytes);
    if (found.blocks_to_fill == 0) found.blocks_to_fill = plan->where->blocks_to_fill(which, threads, shared_bytes);
    return found.blocks_to_fill;
  }

  [[nodiscard]] int most_shared_bytes() const { return plan->where->most_shared_bytes(); }

  template <class Entry, class... Arguments>
  void launch(Entry entry, kernel_shape shape, const Arguments&... arguments) const {
    void* addresses[]{const_cast<Arguments*>(&arguments)...};
    plan->where->launch(prepare(entry), shape, addresses, stream);
  }

  [[nodiscard]] loan borrow(std::size_t bytes) const { return {*plan->where, spare, bytes, stream}; }

  void fill(void* to, int byte, std::size_t bytes) const { plan->where->fill(to, byte, bytes, stream); }

  void copy(void* to, const void* from, std::size_t bytes) const {
    plan->where->copy(to, from, bytes, stream);
    plan->where->wait(stream);
  }
};

}  // namespace cohort::detail::capi
