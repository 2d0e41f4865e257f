#include "call.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <cohort/device/arrays.hpp>
#include <cohort/host/workspace.hpp>

#include "algorithms.hpp"
#include "failure.hpp"
#include "reserved.hpp"

namespace cohort::detail::capi {
namespace {

struct input_member {
  std::string_view name;
  cohort_input cohort_arguments::* array;
  item_type type;  // not given if the plan does not read the array
};

std::array<input_member, 4> inputs_of(const description& wanted) {
  const bool has_bounds = wanted.segments == COHORT_BOUNDS;
  return {{{"values", &cohort_arguments::values, wanted.input},
           {has_bounds ? "begins" : "offsets", &cohort_arguments::offsets, wanted.offset},
           {"ends", &cohort_arguments::ends, has_bounds ? wanted.offset : item_type{}},
           {"edges", &cohort_arguments::edges, wanted.bins == COHORT_EDGES ? wanted.edge : item_type{}}}};
}

template <class Array>
memory_span checked_memory(std::string_view where, std::string_view name, const Array& array, const item_type& type) {
  if (array.count == 0) return {};
  if (!type.is_given()) fail(where, name, " is given, but the plan reads none");
  if (array.data == nullptr) fail(where, name, " is a null pointer, but has ", array.count, " items");
  if (reinterpret_cast<std::uintptr_t>(array.data) % type.alignment != 0) {
    fail(where, name, " is not aligned to ", type.alignment, " bytes");
  }
  return memory_of(static_cast<const char*>(array.data), array.count * type.bytes);
}

void check_values(const description& wanted, const cohort_arguments& call) {
  const auto agree = [&](bool is_given, bool is_wanted, std::string_view name) {
    if (is_given != is_wanted) fail(wanted.name, name, is_given ? " is given, but the plan takes none" : " is missing");
  };
  agree(call.init != nullptr, wanted.has_init, "init");
  agree(call.range != nullptr, wanted.reads_range(), "range");
  agree(call.segment_size != 0, wanted.segments == COHORT_FIXED_SIZE, "segment_size");
}

// The stand-ins hide the items' sizes from device/, so it cannot see overlaps.
void check_memory(const description& wanted, const cohort_arguments& call, const memory_span& workspace) {
  const memory_span out = checked_memory(wanted.name, "out", call.out, wanted.output);
  if (out.overlaps(workspace)) fail(wanted.name, "the workspace overlaps out");
  for (const input_member& input : inputs_of(wanted)) {
    const memory_span in = checked_memory(wanted.name, input.name, call.*input.array, input.type);
    const bool in_place = wanted.is_scan() && input.array == &cohort_arguments::values && in == out;
    if (in.overlaps(out) && !in_place) fail(wanted.name, "the output overlaps ", input.name);
    if (in.overlaps(workspace)) fail(wanted.name, "the workspace overlaps ", input.name);
  }
}

// Refuses a call that would wait while a graph is being captured.
bool will_validate(const plan& which, const cohort_arguments& call, bool waits) {
  const description& wanted = which.wanted;
  const bool validates = (call.checked != 0 || call.checked_unless_captured != 0) &&
                         (wanted.reads_offsets() || wanted.bins == COHORT_EDGES);
  if (!(waits || validates) || !which.where().is_capturing(call.stream)) return validates;
  if (validates && call.checked != 0) {
    fail(wanted.name, "a check of offsets or edges waits, so it cannot be captured in a graph. Check them in a call ",
         "before the capture, and here leave out `checked` in C, or `check=True` in Python.");
  }
  if (waits) fail(wanted.name, "this call waits, so it cannot be captured in a graph");
  return false;
}

// One allocation holds the answer of a check, and then the temporary data.
performance ask_allocator(const description& wanted, const cohort_arguments& call, std::size_t bytes, bool validates) {
  const std::size_t check_bytes = validates ? workspace_alignment : 0;
  const std::size_t asked = workspace_size(check_bytes + bytes);
  if (asked == 0) return {};
  void* memory = call.allocate(call.allocator, asked);
  if (memory == nullptr) {
    throw failure{COHORT_OUT_OF_MEMORY, "the allocator has no " + std::to_string(asked) + " bytes for " + wanted.name};
  }
  auto* first = static_cast<char*>(place_in(wanted.name, {memory, asked}, check_bytes + bytes));
  return {validates, first + check_bytes, validates ? first : nullptr};
}

void perform_on_copies(const plan& which, const cohort_arguments& call, const performance& how) {
  const description& wanted = which.wanted;
  back_end& where = which.where();
  std::vector<borrowed> copies;
  const auto copy_of = [&](const void* data, std::size_t bytes, bool is_read) {
    void* copy = copies.emplace_back(borrow(where, bytes, call.stream)).get();
    if (is_read && bytes > 0) where.copy(copy, data, bytes, call.stream);
    return copy;
  };
  cohort_arguments copied = call;
  for (const input_member& input : inputs_of(wanted)) {
    cohort_input& array = copied.*input.array;
    array.data = copy_of(array.data, array.count * input.type.bytes, true);
  }
  // A scan leaves alone what lies in no segment.
  const std::size_t out_bytes = call.out.count * wanted.output.bytes;
  copied.out.data = copy_of(call.out.data, out_bytes, wanted.is_scan() && wanted.reads_offsets());
  perform(which, copied, how);
  if (out_bytes > 0) where.copy(call.out.data, copied.out.data, out_bytes, call.stream);
}

}  // namespace

std::size_t required_workspace(const plan& which, const cohort_arguments& call) {
  require_unused(which.wanted.name, call.reserved);
  const entered current{which.where()};
  return workspace_size(rehearse(which, call));
}

void run(const plan& which, const cohort_arguments& call) {
  const description& wanted = which.wanted;
  back_end& where = which.where();
  const entered current{where};
  require_unused(wanted.name, call.reserved);
  check_values(wanted, call);
  const bool waits = call.waits != 0 || call.host_arrays != 0;
  const bool validates = will_validate(which, call, waits);

  const std::size_t bytes = rehearse(which, call);
  const bool has_workspace = call.workspace != nullptr || call.workspace_bytes != 0;
  void* given = has_workspace ? place_in(wanted.name, {call.workspace, call.workspace_bytes}, bytes) : nullptr;
  check_memory(wanted, call, memory_of(static_cast<const char*>(given), has_workspace ? bytes : 0));
  const bool has_allocator = !has_workspace && call.allocate != nullptr;
  const borrowed pooled = borrow(where, has_workspace || has_allocator ? 0 : bytes, call.stream);
  const performance how = has_allocator ? ask_allocator(wanted, call, bytes, validates)
                                        : performance{validates, has_workspace ? given : pooled.get()};
  const bool copies = call.host_arrays != 0 && !where.reads_host_memory();
  (copies ? perform_on_copies : perform)(which, call, how);
  if (waits) where.wait(call.stream);
}

}  // namespace cohort::detail::capi
