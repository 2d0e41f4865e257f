// Draws one token from each row of logits, among the k likeliest, for a vocabulary of any size.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <cohort/cohort.hpp>

#include "verdict.hpp"

namespace co = cohort;

// [sampling]
// One block for each row. k is at least 1, at most the vocabulary, and less than a tile. A draw lies in [0, 1).
// A row's greatest logit is finite.
__global__ void sample(const float* logits, int vocabulary, int k, const float* draws, int* chosen) {
  constexpr int n = 4, tile = 128 * n;
  const auto block = co::this_block<128>();
  const float* row = logits + std::size_t{blockIdx.x} * vocabulary;
  const int own_first = block.rank() * n;

  // The best k so far stay at the front of the tile, and new logits fill the rest.
  co::keyed<co::items<float, n>, co::items<int, n>> best{};
  for (int next = 0, held = 0; next < vocabulary; next += tile - held, held = k) {
    for (int i = 0; i < n; ++i) {
      const int token = next + own_first + i - held;
      if (token >= next && token < vocabulary) best.keys[i] = row[token], best.values[i] = token;
    }
    best = co::top_k_by_key(block, best.keys, best.values, k, co::valid{held + vocabulary - next});
  }

  const float top = co::broadcast(block, best.keys[0], 0);
  const auto weights = co::transform(best.keys, [&](float logit) { return expf(logit - top); });

  // A scan of floats can fall by a rounding, even over zeros. So tokens of no weight, which come last, stay out of it.
  const auto has_weight = co::transform(weights, [](float weight) { return weight > 0 ? 1 : 0; });
  const int candidates = co::sum(block, has_weight, co::valid{k});
  const auto [through, total] = co::inclusive_sum(block, weights, co::valid{candidates}, co::with_aggregate);
  const float mark = draws[blockIdx.x] * total;
  const auto passed = co::transform(through, [&](float weight) { return weight <= mark ? 1 : 0; });
  const int winner = co::sum(block, passed, co::valid{candidates - 1});
  for (int i = 0; i < n; ++i) {
    if (own_first + i == winner) chosen[blockIdx.x] = best.values[i];
  }
}
// [sampling]

int main() {
  constexpr int vocabulary = 1500;
  constexpr int k = 50;
  std::vector<float> draws{0, 0.3F, 0.6F, 0.999F};
  std::vector<float> logits(draws.size() * vocabulary);
  for (std::size_t i = 0; i < logits.size(); ++i) logits[i] = std::round(90 * std::sin(static_cast<float>(i))) / 4;

  // Rows that are masked but for a few tokens. The greatest draw must give the last of those.
  for (int unmasked = 1; unmasked <= 24; ++unmasked) {
    draws.push_back(std::nextafter(1.0F, 0.0F));
    for (int token = 0; token < vocabulary; ++token) {
      logits.push_back(token < unmasked ? static_cast<float>(-token) / 8 : -INFINITY);
    }
  }

  const co::buffer<float> device_logits{logits};
  const co::buffer<float> device_draws{draws};
  co::buffer<int> chosen(draws.size());
  co::launch({.grid = draws.size(), .block = 128}, sample, device_logits.data(), vocabulary, k, device_draws.data(),
             chosen.data());

  std::vector<double> expected;
  for (const float draw : draws) {
    float* row = &logits[expected.size() * vocabulary];
    std::vector<int> tokens;
    std::vector<double> through;
    while (tokens.size() < k) {
      float* likeliest = std::max_element(row, row + vocabulary);
      tokens.push_back(static_cast<int>(likeliest - row));
      through.push_back((through.empty() ? 0 : through.back()) + std::exp(double{*likeliest}));
      *likeliest = -INFINITY;
    }
    expected.push_back(
        tokens[std::upper_bound(through.begin(), through.end(), draw * through.back()) - through.begin()]);
  }
  return verdict("top_k_sampling", chosen.to_host(), expected, 0);
}
