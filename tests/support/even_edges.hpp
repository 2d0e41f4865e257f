// The edges of co::even over floats, by the manual's rule.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace support {

// Edge i is the least T in bin i, and the last edge the greatest in the last bin.
template <class T>
std::vector<T> even_edges(double low, double high, std::int64_t bins) {
  constexpr T infinity = std::numeric_limits<T>::infinity();
  const double step = (high - low) / static_cast<double>(bins);
  std::vector<T> edges;
  for (std::int64_t i = 0; i < bins; ++i) {
    const volatile double distance = static_cast<double>(i) * step;  // rounded before the sum, on any processor
    T edge = static_cast<T>(low + distance);
    if (2 * (distance - (edge - low)) >= step) edge = std::nextafter(edge, infinity);
    edges.push_back(edge);
  }
  const auto last = static_cast<T>(high);
  edges.push_back(2 * (last - high) >= step ? std::nextafter(last, -infinity) : last);
  return edges;
}

}  // namespace support
