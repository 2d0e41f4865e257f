// The host's view of segments: checking them, and dividing their work among blocks.
#pragma once

#include <algorithm>
#include <string_view>

#include <cohort/core/math.hpp>
#include <cohort/device/call.hpp>
#include <cohort/kernel/check_offsets.hpp>
#include <cohort/kernel/chunks.hpp>

namespace cohort::detail {

template <class Offsets>
segment_list<Offsets> list_segments(std::string_view where, const view<Offsets>& offsets, index items) {
  static_assert(integer<known_value<Offsets, index>>, "cohort: offsets are integers");
  return {offsets.begin(), std::max(size_of(offsets, where, "the size of offsets") - 1, index{0}), items};
}

template <class Offsets>
void validate_offsets(std::string_view where, const segment_list<Offsets>& list, target::stream queue) {
  if (list.segments == 0) return;
  unsigned long long first_fault = 0;
  const temporary memory{where, sizeof first_fault, queue};
  check(target::fill_bytes(memory.get(), 0xff, sizeof first_fault, queue), where);
  const index blocks = std::min(divide_up(list.segments + 1, index{check_threads} * 16), index{4096});
  start(where, {blocks, check_threads, queue}, check_offsets_kernel<Offsets>, list,
        static_cast<unsigned long long*>(memory.get()));
  check(target::copy(&first_fault, memory.get(), sizeof first_fault, queue), where);

  const auto at = first_fault / offset_fault_kinds;
  switch (static_cast<offset_fault>(first_fault % offset_fault_kinds)) {
    case offset_fault::negative: fail(where, "offsets[", at, "] is negative");
    case offset_fault::too_large: fail(where, "offsets[", at, "] is too large: values has ", list.items, " items");
    case offset_fault::descending: fail(where, "offsets[", at, "] is descending: it is less than the offset before it");
    case offset_fault::none: break;
  }
}

// Chunks fill the device a whole number of times. They are few, so that one block can join their seams.
inline index count_chunks(index steps, int tile_items, int alignment, int tiles_per_block, int blocks_to_fill) {
  constexpr index most_waves = 16;
  const index wave = index{blocks_to_fill} * tiles_per_block * tile_items;
  const index waves = std::min(divide_up(steps, wave), most_waves);
  const index chunks = std::max(waves * blocks_to_fill, divide_up(steps, index{longest_chunk / 2}));
  return divide_up(steps, chunk_steps(steps, chunks, tile_items, alignment));
}

}  // namespace cohort::detail
