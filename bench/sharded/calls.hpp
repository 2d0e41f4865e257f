// The calls that the suites `sharded` and `sharded_counts` make.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <cohort/sharded.hpp>

namespace bench::shards {

using communicator = cohort::sharded::communicator;

// A call on one rank's arrays, with its workspace.
struct ready_call {
  std::function<void()> sharded;
  std::function<void()> plain;  // only for a rank that is alone
  std::vector<std::span<unsigned>> outputs;
};

using user = std::function<void(const ready_call&)>;

enum class growth {
  none,
  result,       // with the number of items
  huge_result,  // so much that it fits only for one rank
  all_items,    // a sort
};

struct call_case {
  std::string name;
  growth grows;
  // Makes the rank's arrays for a shard of so many items, and hands the call to `use`.
  std::function<void(const communicator& ranks, int items, const user& use)> prepare;
};

const std::vector<call_case>& all_calls();

}  // namespace bench::shards
