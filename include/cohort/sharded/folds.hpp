// The exchanges of reductions and scans. Each takes the rank's own work as a function.
#pragma once

#include <algorithm>
#include <cstddef>

#include <cohort/device/segments.hpp>
#include <cohort/kernel/sharded/join.hpp>
#include <cohort/kernel/sharded/segments.hpp>
#include <cohort/sharded/peers.hpp>

namespace cohort::detail {

// The kernel that joins the partials of Arrays.
template <class Arrays, bool Finishes>
class rank_joiner {
 public:
  rank_joiner(const auto& launcher, const typename Arrays::recipe_type& recipe)
      : kernel_(launcher.inspect(join_ranks_entry<Arrays, Finishes>{})), recipe_(recipe) {}

  [[nodiscard]] std::size_t bytes_of(index partials) const {
    return static_cast<std::size_t>(partials) * kernel_.input_bytes;
  }

  void start(const auto& launcher, const join_shape& shape) const {
    if (shape.lines == 0) return;
    const int lanes = lanes_over_ranks(shape.ranks.count, shape.lines);
    const index blocks = divide_up(shape.lines * lanes, index{kernel_.policy.block_threads});
    launcher.start(kernel_, blocks, {shape, lanes, recipe_});
  }

 private:
  tuned_kernel<join_ranks_entry<Arrays, Finishes>> kernel_;
  typename Arrays::recipe_type recipe_;
};

// The bins of a reproducible sum hold no more numbers than one array can have.
inline void require_reproducible_room(std::string_view where, const peers& ranks) {
  checked_size(ranks.all_rows(), where, "the number of rows in a reproducible sum", 0, longest_array);
}

// Past so many bytes of all ranks' partials, each rank joins only a slice of the lines.
inline constexpr std::size_t most_gathered_bytes = std::size_t{1} << 18;

// fold_own(partials) writes one for each item of `out`.
void reduce_shards(auto& launcher, peers& ranks, const auto& joiner, const plain_output& out, bool has_positions,
                   auto fold_own) {
  ranks.state("the size of out", out.size);
  void* own = launcher.take_bytes(std::max(joiner.bytes_of(out.size), out.bytes()));
  ranks.validate(launcher, [&] { launcher.for_a_while([&] { fold_own(own); }); });
  join_shape all{own, out.first, out.size, {0, ranks.size()}};
  if (ranks.is_alone()) return joiner.start(launcher, all);
  if (has_positions) all.starts = ranks.find_starts(launcher);

  if (ranks.size() == 2 || joiner.bytes_of(out.size * ranks.size()) <= most_gathered_bytes) {
    void* gathered = launcher.take_bytes(joiner.bytes_of(out.size * ranks.size()));
    ranks.all_gather(launcher, own, gathered, joiner.bytes_of(out.size));
    all.partials = gathered;
    return joiner.start(launcher, all);
  }
  const auto first_line = [&](int rank) { return out.size * rank / ranks.size(); };
  all.ranks.first_result = first_line(ranks.rank());
  all.lines = first_line(ranks.rank() + 1) - all.ranks.first_result;
  void* slices = launcher.take_bytes(joiner.bytes_of(all.lines * ranks.size()));
  ranks.all_to_all(launcher, own, first_line, slices, [&](int rank) { return rank * all.lines; }, joiner.bytes_of(1));
  all.partials = slices;
  launcher.clear(out.first, out.bytes());
  joiner.start(launcher, all);
  out.share(launcher, ranks);
}

// fold_own(partials) writes one for each column. scan_own(partials) goes on from those, or from nothing if it gets
// null.
void scan_shards(auto& launcher, peers& ranks, const auto& joiner, index columns, bool reverses, auto fold_own,
                 auto scan_own) {
  if (ranks.is_alone()) return scan_own(nullptr);
  const int later = ranks.size() - 1 - ranks.rank();
  const joined_ranks before = reverses ? joined_ranks{ranks.rank() + 1, later} : joined_ranks{0, ranks.rank()};
  void* own = launcher.take_bytes(joiner.bytes_of(columns));
  void* gathered = launcher.take_bytes(joiner.bytes_of(columns * ranks.size()));

  // No rank goes on from the last.
  if (before.count + 1 == ranks.size()) {
    launcher.clear(own, joiner.bytes_of(columns));
  } else {
    launcher.for_a_while([&] { fold_own(own); });
  }
  ranks.all_gather(launcher, own, gathered, joiner.bytes_of(columns));
  if (before.count > 0) joiner.start(launcher, {gathered, own, columns, before});
  scan_own(before.count > 0 ? own : nullptr);
}

struct shard_offsets {
  const void* memory;  // null unless they lie in plain memory
  std::size_t item_bytes;
};

// Both functions get offsets that count within the shard, as many as the caller's or else two. fold_whole(offsets, own)
// writes the results of the own_segments, or of all if that is null. fold_part(offsets, partials) writes one partial
// for each column.
template <class Offsets, class Out>
void reduce_shard_segments(auto& launcher, peers& ranks, const auto& joiner, const view<Offsets>& offsets,
                           shard_offsets format, const view<Out>& out_view, const plain_output& out, index columns,
                           auto fold_whole, auto fold_part) {
  ranks.state("the size of offsets", offsets.size());
  segment_list<Offsets> segments{};
  ranks.validate(launcher, [&] { segments = read_segments(launcher, offsets, ranks.all_rows(), out_view); });
  segments.items = longest_array * ranks.size();
  const auto unchecked = [&](auto step) { launcher.for_a_while([&] { launcher.without_checks(step); }); };
  if (segments.count == 0 || (ranks.is_alone() && format.memory != nullptr))
    return unchecked([&] { fold_whole(format.memory, nullptr); });

  // Divide the shard.
  constexpr index most_threads = index{1} << 18;
  divide_shard_call<Offsets> own{segments, ranks.find_starts(launcher), ranks.rank(), ranks.size(), columns};
  own.parts = static_cast<shard_parts*>(launcher.take_bytes(sizeof(shard_parts)));
  own.lead = launcher.take_bytes(2 * format.item_bytes);
  own.tail = launcher.take_bytes(2 * format.item_bytes);
  own.whole = launcher.take_bytes(offsets.size() * format.item_bytes);
  launcher.start(thread_for_each(std::min(segments.count, most_threads)), divide_shard_entry<Offsets>{}, own);

  if (!ranks.is_alone()) launcher.clear(out.first, out.bytes());
  unchecked([&] { fold_whole(own.whole, &own.parts->whole); });
  if (ranks.is_alone()) return;

  // All ranks get all leads. A rank's tail then takes the place of its own lead, and is joined with those after it.
  const std::size_t bytes = joiner.bytes_of(columns);
  void* lead = launcher.take_bytes(bytes);
  auto* gathered = static_cast<char*>(launcher.take_bytes(bytes * static_cast<std::size_t>(ranks.size())));
  unchecked([&] { fold_part(own.lead, lead); });
  ranks.all_gather(launcher, lead, gathered, bytes);
  unchecked([&] { fold_part(own.tail, gathered + bytes * static_cast<std::size_t>(ranks.rank())); });
  joiner.start(launcher, {gathered, out.first, columns, {0, ranks.size()}, &own.parts->seam});
  out.share(launcher, ranks);
}

// count_own() writes the rank's counts to `out`.
void count_shards(auto& launcher, peers& ranks, const plain_output& out, auto count_own) {
  ranks.state("the number of bins", out.size);
  ranks.validate(launcher, count_own);
  ranks.all_reduce(launcher, out.first, out.bytes(), out.item_bytes);
}

}  // namespace cohort::detail
