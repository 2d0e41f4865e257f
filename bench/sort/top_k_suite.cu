// The `top_k` suite: the greatest keys of one array, beside CUB's. bench/python/ has the cases with several rows.
#include <algorithm>
#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "keys.hpp"
#include "race.hpp"

namespace co = cohort;

namespace bench::sorts {
namespace {

struct entry {
  float key;
  int index;

  __host__ __device__ bool precedes(entry other) const {
    return key > other.key || (key == other.key && index < other.index);
  }
};

struct findings {
  int before_last;    // items that precede the last result
  int wrong_results;  // results whose key is not at their index
};

__global__ void audit(const float* keys, int items, const float* top, const int* indices, int k, findings* found) {
  const entry last{top[k - 1], indices[k - 1]};
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < items; i += gridDim.x * blockDim.x) {
    if (entry{keys[i], i}.precedes(last)) atomicAdd(&found->before_last, 1);
    if (i < k && (indices[i] < 0 || indices[i] >= items || keys[indices[i]] != top[i])) found->wrong_results = 1;
  }
}

class answer {
 public:
  answer(const co::buffer<float>& keys, int k) : keys_(keys), top_(k), indices_(k) {}

  greatest_keys problem() { return {{read(keys_), poisoned(top_, 0xcd)}, poisoned(indices_, 0xcd)}; }

  // Real items in strict order, of which the last has k - 1 items before it, are the first k.
  [[nodiscard]] bool is_exact() const {
    const auto top = top_.to_host();
    const auto indices = indices_.to_host();
    for (std::size_t i = 1; i < top.size(); ++i) {
      if (!entry{top[i - 1], indices[i - 1]}.precedes({top[i], indices[i]})) return false;
    }
    const findings found = audited();
    return found.wrong_results == 0 && found.before_last == std::ssize(top) - 1;
  }

  // Whether these are distinct real items with the keys of `exact`, in any order.
  [[nodiscard]] bool has_keys_of(const answer& exact) const {
    auto top = top_.to_host();
    const auto indices = indices_.to_host();
    std::ranges::sort(top, std::greater{});
    return top == exact.top_.to_host() && std::set(indices.begin(), indices.end()).size() == top.size() &&
           audited().wrong_results == 0;
  }

 private:
  [[nodiscard]] findings audited() const {
    co::buffer found{std::vector{findings{}}};
    co::launch({.grid = 1024, .block = 256}, audit, keys_.data(), static_cast<int>(keys_.size()), top_.data(),
               indices_.data(), static_cast<int>(top_.size()), found.data());
    return found.to_host()[0];
  }

  const co::buffer<float>& keys_;
  co::buffer<float> top_;
  co::buffer<int> indices_;
};

template <class Spread>
void top_k_case(const session& run, const std::string& type, int items, int k, Spread spread) {
  const std::string name = type + '/' + size_name(items) + '/' + std::to_string(k);
  if (!run.wants(name)) return;
  const auto keys = drawn<float>(items, spread);
  const long long input_bytes = items * 4LL, result_bytes = k * 8LL;

  answer ours{keys, k}, theirs{keys, k};
  const cost taken = measure(with_cohort(ours.problem()));
  require(ours.is_exact(), name);
  result row{name, taken.us, read_floor_us(static_cast<double>(input_bytes + result_bytes))};
  for (const call& way : with_cub(theirs.problem())) {
    row.peer = peer_name();
    row.peer_us = measure(way).us;
    require(theirs.has_keys_of(ours), name + " with CUB");
  }
  run.record(row);
  run.note(name, "workspace_bytes", taken.workspace_bytes, "5% of the input + 80 bytes a result",
           input_bytes / 20 + 80LL * k);
}

void run_top_k(const session& run) {
  constexpr int large = 1 << 28;
  for (const int k : {1, 64, 2048, 16384, 131072, 1 << 20}) top_k_case(run, "f32", large, k, normal{});
  for (const int items : {1 << 24, 1 << 20, 1 << 16}) {
    for (const int k : {64, 2048}) top_k_case(run, "f32", items, k, normal{});
  }
  top_k_case(run, "f32_ascending", large, 2048, position{});
  top_k_case(run, "f32_constant", large, 2048, below{1});
}

const suite top_k_suite{"top_k", run_top_k};

}  // namespace
}  // namespace bench::sorts
