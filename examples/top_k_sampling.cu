// Draws one token from each row of logits, among the k likeliest, for a vocabulary of any size.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <cohort/cohort.hpp>

#include "verdict.hpp"

namespace co = cohort;

// [sampling]
constexpr int threads = 128, per_thread = 4;

// One block for each row's k best logits and their positions. A draw lies in [0, 1), and the best logit is finite.
__global__ void draw_token(const float* best, const long long* positions, int k, int vocabulary, const float* draws,
                           int* chosen) {
  const auto block = co::this_block<threads>();
  const std::size_t first = std::size_t{blockIdx.x} * k;
  const float top = best[first];
  const auto logits = co::load<per_thread>(block, best + first, co::valid{k});
  const auto weights = co::transform(logits, [&](float logit) { return expf(logit - top); });

  // A scan of floats can fall by a rounding, even over zeros. So tokens of no weight, which come last, stay out of it.
  const auto has_weight = co::transform(weights, [](float weight) { return weight > 0 ? 1 : 0; });
  const int candidates = co::sum(block, has_weight, co::valid{k});
  const auto [through, total] = co::inclusive_sum(block, weights, co::valid{candidates}, co::with_aggregate);
  const float mark = draws[blockIdx.x] * total;
  const auto passed = co::transform(through, [&](float weight) { return weight <= mark ? 1 : 0; });
  const int winner = co::sum(block, passed, co::valid{candidates - 1});
  if (block.rank() == 0) chosen[blockIdx.x] = static_cast<int>(positions[first + winner] % vocabulary);
}

// A row of logits for each draw. k is at least 1, and at most the vocabulary and threads * per_thread.
co::buffer<int> sample(const co::buffer<float>& logits, int vocabulary, int k, const co::buffer<float>& draws) {
  co::buffer<float> best(draws.size() * k);
  co::buffer<long long> positions(draws.size() * k);
  co::device::segmented_top_k(logits, co::fixed_size{vocabulary}, k, best, positions);

  co::buffer<int> chosen(draws.size());
  co::launch({.grid = draws.size(), .block = threads}, draw_token, best.data(), positions.data(), k, vocabulary,
             draws.data(), chosen.data());
  return chosen;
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

  const co::buffer<int> chosen = sample(co::buffer{logits}, vocabulary, k, co::buffer{draws});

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
