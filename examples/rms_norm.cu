// Runs the RMSNorm kernel on rows that do not fill their tiles, and checks it against a serial loop.
#include <cuda_fp16.h>

#include <cmath>
#include <cstddef>
#include <vector>

#include <cohort/cohort.hpp>

#include "rms_norm.hpp"
#include "verdict.hpp"

int main() {
  constexpr std::size_t rows = 6;
  constexpr int width = 900;
  constexpr float epsilon = 1e-5F;
  std::vector<__half> activations(rows * width);
  std::vector<__half> gains(width);
  for (std::size_t i = 0; i < activations.size(); ++i) activations[i] = 50 + 40 * std::sin(static_cast<float>(i));
  for (std::size_t i = 0; i < gains.size(); ++i) gains[i] = 2 + std::cos(static_cast<float>(i));

  const co::buffer<__half> in{activations};
  const co::buffer<__half> weights{gains};
  co::buffer<__half> out(in.size());
  co::launch({.grid = rows, .block = 128}, rms_norm<128, 8>, in.data(), weights.data(), out.data(), width, epsilon);

  std::vector<double> expected;
  for (std::size_t row = 0; row < activations.size(); row += width) {
    const auto x = [&](int i) { return double{__half2float(activations[row + i])}; };
    double squares = 0;
    for (int i = 0; i < width; ++i) squares += x(i) * x(i);
    const double root = std::sqrt(squares / width + epsilon);
    for (int i = 0; i < width; ++i) expected.push_back(x(i) / root * __half2float(gains[i]));
  }
  return verdict("rms_norm", out.to_host(), expected, 1e-3);
}
