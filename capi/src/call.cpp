#include "call.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <cohort/device/arrays.hpp>
#include <cohort/host/workspace.hpp>
#include <cohort/sharded/peers.hpp>

#include "communicator.hpp"
#include "failure.hpp"
#include "plan_machine.hpp"
#include "reserved.hpp"
#include "terms.hpp"

namespace cohort::detail::capi {
namespace {

struct performance {
  bool validates = false;
  void* temporary_data = nullptr;
  spare_room for_checks{};
};

bool has_workspace(const cohort_call& call) { return call.workspace != nullptr || call.workspace_bytes != 0; }

std::size_t allowance_of(const cohort_call& call) { return has_workspace(call) ? call.workspace_bytes : any_workspace; }

// Makes the checks of device/, and gives the bytes of temporary data.
std::size_t rehearse(const plan& which, const cohort_call& call, std::size_t allowance, peers* ranks) {
  plan_launcher launcher{plan_machine{which.name, &which, nullptr, {}, ranks}, allowance};
  which.run(launcher, call);
  return launcher.bytes_taken();
}

void perform(const plan& which, const cohort_call& call, const performance& how, peers* ranks) {
  plan_launcher launcher{plan_machine{which.name, &which, call.stream, how.for_checks, ranks}, how.temporary_data,
                         how.validates, allowance_of(call)};
  which.run(launcher, call);
}

void check_scalars(const plan& which, const cohort_call& call) {
  for (int i = 0; i < COHORT_MOST_OPERANDS; ++i) {
    const operand& wanted = which.operands.scalars[i];
    if ((call.scalars[i] != nullptr) == wanted.type.is_given()) continue;
    fail(which.name, wanted.name, wanted ? " is missing" : " is given, but the plan takes none");
  }
}

// What the types of C++ see to.
template <class Array>
void check_array(const plan& which, const operand& wanted, const Array& array, const memory_span& workspace) {
  if (!wanted) fail(which.name, wanted.name, " is given, but the plan takes none");
  if (array.data == nullptr) fail(which.name, wanted.name, " is a null pointer, but has ", array.count, " items");
  if ((reinterpret_cast<std::uintptr_t>(array.data) & (wanted.type.alignment - 1)) != 0) {
    fail(which.name, wanted.name, " is not aligned to ", wanted.type.alignment, " bytes");
  }
  refuse_in_workspace(which.name, bytes_at(array.data, array.count * wanted.type.bytes), workspace);
}

void check_arrays(const plan& which, const cohort_call& call, const memory_span& workspace) {
  for (int i = 0; i < COHORT_MOST_OPERANDS; ++i) {
    if (call.outputs[i].count > 0) check_array(which, which.operands.outputs[i], call.outputs[i], workspace);
    if (call.inputs[i].count > 0) check_array(which, which.operands.inputs[i], call.inputs[i], workspace);
  }
}

// Refuses a call that would wait while a graph is being captured.
bool will_validate(const plan& which, const cohort_call& call, bool waits) {
  checked_size(static_cast<int>(call.check), which.name, "check", 0, COHORT_CHECKED_UNLESS_CAPTURED);
  const bool validates = call.check != COHORT_UNCHECKED && which.can_validate;
  if (!(waits || validates) || !which.where->is_capturing(call.stream)) return validates;
  if (validates && call.check == COHORT_CHECKED) {
    fail(which.name, which.is_sharded ? "a check of the ranks" : "a check of offsets or edges",
         " waits, so it cannot be captured in a graph. Check them in a call ",
         "before the capture, and here leave out the check in C, or `check=True` in Python.");
  }
  if (waits) fail(which.name, "this call waits, so it cannot be captured in a graph");
  return false;
}

// One allocation holds the answers of the checks, and then the temporary data.
performance ask_allocator(const plan& which, const cohort_call& call, std::size_t bytes, bool validates,
                          const peers* ranks) {
  std::size_t check_bytes = validates ? workspace_alignment : 0;
  if (ranks != nullptr && ranks->agrees())
    check_bytes = round_up(sizeof(statement) * static_cast<std::size_t>(ranks->size() + 1), workspace_alignment);
  const std::size_t asked = workspace_size(check_bytes + bytes);
  if (asked == 0) return {};
  void* memory = call.allocate(call.allocator, asked);
  if (memory == nullptr) {
    throw failure{COHORT_OUT_OF_MEMORY, "the allocator has no " + std::to_string(asked) + " bytes for " + which.name};
  }
  auto* first = static_cast<char*>(place_in(which.name, {memory, asked}, check_bytes + bytes));
  return {validates, first + check_bytes, {first, check_bytes}};
}

// Makes every check that needs no kernel, and finds the temporary memory. `pooled` gets what the library lends.
performance prepare(const plan& which, const cohort_call& call, bool validates, peers* ranks, borrowed& pooled) {
  require_unused(which.name, call.reserved);
  check_scalars(which, call);
  const std::size_t bytes = rehearse(which, call, allowance_of(call), ranks);
  void* given = has_workspace(call) ? place_in(which.name, {call.workspace, call.workspace_bytes}, bytes) : nullptr;
  check_arrays(which, call, bytes_at(given, bytes));
  if (has_workspace(call)) return {validates, given};
  if (call.allocate != nullptr) return ask_allocator(which, call, bytes, validates, ranks);
  pooled = borrow(*which.where, bytes, call.stream);
  return {validates, pooled.get()};
}

// A call on host arrays, with copies of them on the GPU.
class copied_call {
 public:
  copied_call(const plan& which, const cohort_call& given) : which_(which), given_(given), copied_(given) {
    for (int i = 0; i < COHORT_MOST_OPERANDS; ++i) {
      copied_.inputs[i].data = copy_of(given.inputs[i], which.operands.inputs[i], true);
      copied_.outputs[i].data = copy_of(given.outputs[i], which.operands.outputs[i], !which.operands.fills_output[i]);
    }
  }

  [[nodiscard]] const cohort_call& get() const { return copied_; }

  void bring_back() const {
    for (int i = 0; i < COHORT_MOST_OPERANDS; ++i) {
      const std::size_t bytes = given_.outputs[i].count * which_.operands.outputs[i].type.bytes;
      if (bytes > 0) which_.where->copy(given_.outputs[i].data, copied_.outputs[i].data, bytes, given_.stream);
    }
  }

 private:
  template <class Array>
  void* copy_of(const Array& array, const operand& kind, bool is_read) {
    const std::size_t bytes = array.count * kind.type.bytes;
    void* copy = copies_.emplace_back(borrow(*which_.where, bytes, given_.stream)).get();
    if (is_read && bytes > 0) which_.where->copy(copy, array.data, bytes, given_.stream);
    return copy;
  }

  const plan& which_;
  const cohort_call& given_;
  cohort_call copied_;
  std::vector<borrowed> copies_;
};

// As much of a machine as the ranks need in order to agree.
struct plain_machine {
  std::string_view name;
  back_end* where;
  void* stream;
  const spare_room* spare;  // It stays empty if the call fails before it has memory.

  [[nodiscard]] loan borrow(std::size_t bytes) const { return {*where, *spare, bytes, stream}; }

  void copy(void* to, const void* from, std::size_t bytes) const {
    where->copy(to, from, bytes, stream);
    where->wait(stream);
  }
};

// The ranks of a sharded call. Any other has none.
class call_ranks {
 public:
  call_ranks(const plan& which, const cohort_call& call, bool validates) {
    if ((call.communicator != nullptr) != which.is_sharded)
      fail(which.name, "the communicator is ", which.is_sharded ? "missing" : "given, but the plan takes none");
    if (!which.is_sharded) return;
    ranks_.emplace(which.name, engine_.emplace(which.name, *call.communicator), static_cast<cudaStream_t>(call.stream),
                   validates || which.always_waits);
    if (!ranks_->agrees()) return;
    if (call.communicator->terms != nullptr) ranks_->state_lines(call.communicator->terms);
    ranks_->state_lines(which.terms);
    ranks_->state_lines(terms_of(call, which.operands));
    ranks_->state("the check", validates ? "it" : "none");
  }

  [[nodiscard]] peers* get() { return ranks_ ? &*ranks_ : nullptr; }

 private:
  std::optional<callbacks> engine_;
  std::optional<peers> ranks_;
};

}  // namespace

std::size_t required_workspace(const plan& which, cohort_call call) {
  require_unused(which.name, call.reserved);
  // The arrays need not exist yet, so their addresses may be any.
  for (cohort_input& array : call.inputs) array.data = nullptr;
  for (cohort_output& array : call.outputs) array.data = nullptr;
  const entered current{*which.where};
  return workspace_size(rehearse(which, call, any_workspace, call_ranks{which, call, false}.get()));
}

void launch(const plan& which, const cohort_call& call) {
  back_end& where = *which.where;
  const entered current{where};
  const bool waits = call.waits != 0 || call.host_arrays != 0;
  const bool validates = will_validate(which, call, waits || which.always_waits);

  // All that can fail on one rank alone comes before the ranks agree.
  call_ranks ranks{which, call, validates};
  borrowed pooled;
  performance how;
  std::optional<copied_call> copies;
  const auto get_ready = [&] {
    how = prepare(which, call, validates, ranks.get(), pooled);
    if (call.host_arrays != 0 && !where.reads_host_memory()) copies.emplace(which, call);
  };
  const plain_machine machine{which.name, &where, call.stream, &how.for_checks};
  which.is_sharded ? ranks.get()->agree_after(machine, get_ready) : get_ready();

  perform(which, copies ? copies->get() : call, how, ranks.get());
  if (copies) copies->bring_back();
  if (waits) where.wait(call.stream);
}

void withdraw(back_end& where, void* stream, const cohort_communicator& communicator, const char* cause) {
  const spare_room none;
  const plain_machine machine{"withdraw", &where, stream, &none};
  const callbacks engine{machine.name, communicator};
  peers{machine.name, engine, static_cast<cudaStream_t>(stream), true}.withdraw(machine, cause);
}

}  // namespace cohort::detail::capi
