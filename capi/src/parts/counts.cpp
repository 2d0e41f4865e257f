#include "parts/counts.hpp"

#include <algorithm>
#include <cstdint>

#include <jit/tails.hpp>
#include "plan_machine.hpp"

namespace cohort::detail::capi {

padding::padding(description& plan) : pads_(plan.take_flag("pads")) {
  if (!pads_) return;
  plan.kernels().include("jit/tails.hpp");
  COHORT_KERNEL(plan.kernels(), fill_tail_entry<count_output>);
}

void padding::add(description& plan, const operand& out, index columns, unsigned char byte,
                  const scalar_operand& fill) {
  if (!pads_) return;
  plan.fills(out);
  tails_.push_back({out, columns, byte, fill});
}

void padding::start(plan_launcher& launcher, const cohort_call& call,
                    const output_operand<count_output>& counter) const {
  constexpr index most_blocks = 1024;
  for (const auto& [out, columns, byte, fill] : tails_) {
    const auto [data, count] = call.outputs[out.place];
    if (count == 0) continue;
    const auto item_bytes = static_cast<index>(out.type.bytes);
    const index bytes = static_cast<index>(count) * item_bytes;
    const index blocks = std::min(divide_up(bytes, index{tail_threads} * tail_piece_bytes), most_blocks);
    const auto skew = static_cast<index>(reinterpret_cast<std::uintptr_t>(data) % tail_piece_bytes);
    tail_call job{{}, static_cast<unsigned char*>(data), bytes, columns * item_bytes, skew, blocks * tail_threads};

    unsigned char item[tail_piece_bytes];
    std::ranges::fill(item, byte);
    fill.copy_to(item, call);
    for (int i = 0; i < tail_piece_bytes; ++i) job.pattern.bytes[(skew + i) % tail_piece_bytes] = item[i % item_bytes];

    const cohort_output counts = call.outputs[counter.place];
    const void* last = bytes_at(counts.data, (counts.count - 1) * counter.type.bytes).end;
    launcher.start({blocks, tail_threads}, fill_tail_entry<count_output>{}, job, count_output{{last}});
  }
}

}  // namespace cohort::detail::capi
