// The `sort` suite: sorts, segmented sorts and merges, beside CUB's.
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "keys.hpp"
#include "race.hpp"
#include "support/serial.hpp"
#include "support/shapes.hpp"

namespace co = cohort;

namespace bench::sorts {
namespace {

constexpr int large = 1 << 28;
constexpr int segmented_items = 1 << 26;

enum class side { ours, theirs };

// One input, and each library's output for it.
template <class T>
class moved_array {
 public:
  template <class Spread>
  moved_array(int items, Spread spread) : in_(drawn<T>(items, spread)), ours_(items), theirs_(items) {}

  in_out<T> of(side whose) {
    return {read(in_), whose == side::ours ? poisoned(ours_, 0xcd) : poisoned(theirs_, 0x3b)};
  }
  [[nodiscard]] bool agrees() const { return same_bits(ours_, theirs_); }
  [[nodiscard]] std::size_t bytes() const { return 2 * in_.size() * sizeof(T); }

 private:
  co::buffer<T> in_, ours_, theirs_;
};

// `pose(side)` gives the problem with that side's outputs. Both libraries are stable, so their results must have the
// same bits.
template <class Pose, class... Arrays>
void race(const session& run, const std::string& name, std::size_t offset_bytes, Pose pose, const Arrays&... arrays) {
  const cost ours = measure(with_cohort(pose(side::ours)));
  std::optional<cost> best;
  for (const call& way : with_cub(pose(side::theirs))) {
    pose(side::theirs);  // Poisons what the last way wrote.
    const cost theirs = measure(way);
    require((... && arrays.agrees()), name + ", or CUB,");
    if (!best || theirs.us < best->us) best = theirs;
  }
  const auto bytes = static_cast<double>((offset_bytes + ... + arrays.bytes()));
  run.record({name, ours.us, copy_floor_us(bytes), peer_name(), best->us});
  // Only plain sorts have an allowance. The others are shown beside the peer's.
  const bool has_allowance = !name.starts_with("segmented") && !name.starts_with("merge");
  run.note(name, "workspace_bytes", ours.workspace_bytes, peer_name() + (has_allowance ? " + 10%" : ""),
           best->workspace_bytes + (has_allowance ? best->workspace_bytes / 10 : 0));
}

// For the problems that have keys alone.
template <class Key, class Problem = sort_keys<Key>, class Spread>
void keys_case(const session& run, const std::string& label, int items, Spread spread) {
  const std::string name = label + '/' + size_name(items);
  if (!run.wants(name)) return;
  moved_array<Key> keys{items, spread};
  race(run, name, 0, [&](side whose) { return Problem{keys.of(whose)}; }, keys);
}

template <class Key, class Value = u32, class Spread, class Mark = position>
void pairs_case(const session& run, const std::string& type, int items, Spread spread, Mark mark = {}) {
  const std::string name = "pairs/" + type + '/' + size_name(items);
  if (!run.wants(name)) return;
  moved_array<Key> keys{items, spread};
  moved_array<Value> values{items, mark};
  race(
      run, name, 0, [&](side whose) { return sort_pairs<Key, Value>{keys.of(whose), values.of(whose)}; }, keys, values);
}

template <class Key, class Spread>
void segmented_keys_case(const session& run, const std::string& type, const std::string& shape, Spread spread) {
  const std::string name = "segmented_keys/" + type + '/' + size_name(segmented_items) + '/' + shape;
  if (!run.wants(name)) return;
  const co::buffer offsets{make_offsets(shape, segmented_items, run.real_shapes)};
  moved_array<Key> keys{segmented_items, spread};
  const auto pose = [&](side whose) { return segmented_keys<Key>{keys.of(whose), read(offsets)}; };
  race(run, name, read(offsets).size_bytes(), pose, keys);
}

void segmented_pairs_case(const session& run, const std::string& shape) {
  const std::string name = "segmented_pairs/u32/" + size_name(segmented_items) + '/' + shape;
  if (!run.wants(name)) return;
  const co::buffer offsets{make_offsets(shape, segmented_items, run.real_shapes)};
  moved_array<u32> keys{segmented_items, uniform{}}, values{segmented_items, position{}};
  const auto pose = [&](side whose) {
    return segmented_pairs<u32, u32>{keys.of(whose), values.of(whose), read(offsets)};
  };
  race(run, name, read(offsets).size_bytes(), pose, keys, values);
}

void run_keys(const session& run) {
  keys_case<u32>(run, "keys/u32", 3 << 27, uniform{});
  for (int power = 28; power >= 12; power -= 2) keys_case<u32>(run, "keys/u32", 1 << power, uniform{});
  keys_case<u32>(run, "keys/u32_zipf", large, zipf{});
  keys_case<u32>(run, "keys/u32_zipf_hashed", large, renamed<zipf>{});
  keys_case<u32>(run, "keys/u32_100_distinct", large, renamed<below>{{100}});
  keys_case<u32>(run, "keys/u32_ascending", large, ascending{});
  keys_case<u16>(run, "keys/u16", large, uniform{});
  for (const int items : {large, 1 << 22}) keys_case<u64>(run, "keys/u64", items, uniform{});
  keys_case<__half>(run, "keys/f16_normal", large, normal{});
  for (const int items : {large, 1 << 22}) keys_case<float>(run, "keys/f32_normal", items, normal{});
  keys_case<double>(run, "keys/f64_normal", large, normal{});
}

void run_pairs(const session& run) {
  for (const int items : {3 << 27, large, 1 << 24, 1 << 22, 1 << 21, 1 << 20, 1 << 16})
    pairs_case<u32>(run, "u32", items, uniform{});
  pairs_case<u32>(run, "u32_zipf_hashed", large, renamed<zipf>{});
  pairs_case<u32>(run, "u32_below_64", large, below{64});
  pairs_case<u64>(run, "u64", large, uniform{});
  pairs_case<u64>(run, "u64_below_2^20", large, below{1 << 20});
  pairs_case<u32, record>(run, "u32_with_32_bytes", 1 << 26, uniform{}, marked_record{});
}

void run_merges(const session& run) {
  for (const int items : {large, 1 << 20}) keys_case<u32, sort_by_comparator>(run, "comparator/u32", items, uniform{});
  for (const int items : {large, 1 << 20}) keys_case<u32, merge_halves>(run, "merge/u32", items, ascending{2});
}

void run_segments(const session& run) {
  std::vector<std::string> telling{"uniform_4096"};
  for (const auto& real : run.real_shapes) telling.push_back(real.first);
  for (const char* shape : {"fixed_1", "uniform_16", "uniform_64", "uniform_256", "uniform_1024", "uniform_65536",
                            "one_segment", "power_law", "mostly_empty"}) {
    segmented_keys_case<u32>(run, "u32", shape, uniform{});
  }
  for (const auto& shape : telling) segmented_keys_case<u32>(run, "u32", shape, uniform{});
  for (const auto& shape : telling) segmented_keys_case<float>(run, "f32_normal", shape, normal{});
  for (const auto& shape : telling) segmented_pairs_case(run, shape);
}

void run_sorts(const session& run) {
  run_keys(run);
  run_pairs(run);
  run_merges(run);
  run_segments(run);
}

const suite sort_suite{"sort", run_sorts};

}  // namespace
}  // namespace bench::sorts
