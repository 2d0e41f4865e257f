// The machine (see device/machine.hpp) that runs a plan's kernels.
#pragma once

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <typeinfo>
#include <vector>

#include <cohort/kernel/check/find_fault.hpp>
#include <cohort/kernel/launch/entry.hpp>

#include "plan.hpp"

namespace cohort::detail::capi {

template <class Entry>
inline constexpr bool is_check = false;
template <class Subject>
inline constexpr bool is_check<find_fault_entry<Subject>> = true;

template <class Entry>
const entry_name& name_of() {
  static const entry_name& name = *[] {
    const std::unique_ptr<char, void (*)(void*)> text{
        abi::__cxa_demangle(typeid(Entry).name(), nullptr, nullptr, nullptr), std::free};
    auto* made = new entry_name{text.get(), 0, is_check<Entry>};
    if constexpr (requires { typename Entry::call; }) made->call_bytes = sizeof(typename Entry::call);
    return made;
  }();
  return name;
}

// With `listed`, it only notes which kernels a rehearsal asks for, and makes up their facts.
struct plan_machine {
  std::string_view name;
  const capi::plan* plan;
  void* stream = nullptr;
  std::vector<const entry_name*>* listed = nullptr;
  void* spare = nullptr;  // if set, what a check borrows: workspace_alignment bytes

  template <class Entry>
  void prepare(Entry /*entry*/) const {
    const entry_name* wanted = &name_of<Entry>();
    if (listed == nullptr) {
      plan->find(*wanted);
    } else if (std::ranges::find(*listed, wanted) == listed->end()) {
      listed->push_back(wanted);
    }
  }

  template <class Entry>
  [[nodiscard]] int arch(Entry /*entry*/) const {
    return plan->where().arch();
  }

  template <class Entry>
  [[nodiscard]] auto facts(Entry entry, int /*arch*/) const {
    using Facts = kernel_facts<policy_type<typename Entry::call>>;
    if (listed != nullptr) return prepare(entry), Facts{{}, 0, 1};
    const fact_list& list = plan->find(name_of<Entry>()).facts;
    Facts found{{}, list[0], list[1]};
    int next = size_facts;
    for_each_field(fields{}, found.policy,
                   [&]<class T>(const char* /*name*/, T& field) { field = static_cast<T>(list[next++]); });
    return found;
  }

  template <class Entry>
  [[nodiscard]] int blocks_to_fill(Entry /*entry*/, int threads, std::size_t shared_bytes) const {
    return listed != nullptr ? 8 : plan->where().blocks_to_fill(plan->find(name_of<Entry>()), threads, shared_bytes);
  }

  [[nodiscard]] int most_shared_bytes() const { return plan->where().most_shared_bytes(); }

  template <class Entry, class... Arguments>
  void launch(Entry /*entry*/, kernel_shape shape, const Arguments&... arguments) const {
    void* addresses[]{const_cast<Arguments*>(&arguments)...};
    plan->where().launch(plan->find(name_of<Entry>()), shape, addresses, stream);
  }

  struct loan {
    void* spare;
    borrowed own;

    [[nodiscard]] void* get() const { return own ? own.get() : spare; }
  };

  [[nodiscard]] loan borrow(std::size_t bytes) const {
    return {spare, capi::borrow(plan->where(), spare != nullptr && bytes <= workspace_alignment ? 0 : bytes, stream)};
  }

  void fill(void* to, int byte, std::size_t bytes) const { plan->where().fill(to, byte, bytes, stream); }

  void copy(void* to, const void* from, std::size_t bytes) const {
    plan->where().copy(to, from, bytes, stream);
    plan->where().wait(stream);
  }
};

}  // namespace cohort::detail::capi
