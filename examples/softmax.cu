// Runs the softmax kernel on rows of an odd width, and checks it against a serial loop.
#include <cmath>
#include <cstddef>
#include <vector>

#include <cohort/cohort.hpp>

#include "softmax.hpp"
#include "verdict.hpp"

int main() {
  constexpr std::size_t rows = 6;
  constexpr int width = 1001;
  std::vector<float> logits(rows * width);
  for (std::size_t i = 0; i < logits.size(); ++i) logits[i] = 100 + 5 * std::sin(static_cast<float>(i));

  // [launch]
  const co::buffer<float> in{logits};
  co::buffer<float> out(in.size());
  co::launch({.grid = rows, .block = 256}, softmax<256, 4>, in.data(), out.data(), width);
  const std::vector<float> probabilities = out.to_host();
  // [launch]

  std::vector<double> expected;
  for (std::size_t row = 0; row < logits.size(); row += width) {
    double total = 0;
    for (int i = 0; i < width; ++i) total += std::exp(double{logits[row + i]});
    for (int i = 0; i < width; ++i) expected.push_back(std::exp(double{logits[row + i]}) / total);
  }
  return verdict("softmax", probabilities, expected, 1e-5);
}
