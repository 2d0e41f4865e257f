// The example's compaction, which a user could write, beside CUB's DeviceSelect::If.
#include "compaction.hpp"

#include <cub/device/device_select.cuh>

#include "case.hpp"

namespace bench {
namespace {

struct as_drawn {
  __host__ __device__ unsigned operator()(unsigned bits) const { return bits; }
};

struct below {
  unsigned bound;
  __host__ __device__ bool operator()(unsigned x) const { return x < bound; }
};

void add_compaction(case_list& cases, int log_items, int percent) {
  const session& run = cases.run;
  const int items = 1 << log_items;
  const below keep{~0U / 100 * percent};
  const std::string label = "example_compaction/u32/" + power_name(log_items) + "/keep_" + std::to_string(percent);
  cases.add(label, [=, &run](const std::string& name) {
    return [=, &run] {
      const auto values = hashed<unsigned>(items, as_drawn{});
      auto expected = values.to_host();
      std::erase_if(expected, [&](unsigned x) { return !keep(x); });
      timed_case times{run, name, expected, bytes_of(values), copy_floor_us};
      constexpr int threads = compaction_threads, n = compaction_items;
      const int tiles = (items + threads * n - 1) / (threads * n);
      co::chain_buffer<int> chain(tiles);
      co::buffer<int> count(1);
      times.ours([&] {
        co::launch({.grid = tiles, .block = threads}, compaction<threads, n, unsigned, below>, values.data(), items,
                   times.out.data(), count.data(), keep, chain.cleared());
      });
      require(std::cmp_equal(count.to_host()[0], expected.size()), name);
      times.cub([&](void* workspace, std::size_t& bytes) {
        return cub::DeviceSelect::If(workspace, bytes, values.data(), times.out.data(), count.data(), items, keep);
      });
      times.record();
    };
  });
}

}  // namespace

void add_compactions(case_list& cases) {
  for (const int percent : {5, 50, 95}) add_compaction(cases, 28, percent);
  add_compaction(cases, 24, 50);
}

}  // namespace bench
