// Lets an example be a test: it compares its results with those of a serial loop.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <iostream>
#include <vector>

// Prints whether each result is within a relative `tolerance` of the expected one, and gives the exit status.
template <class T>
int verdict(const char* name, const std::vector<T>& results, const std::vector<double>& expected, double tolerance) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const auto result = static_cast<double>(results.at(i));
    if (std::abs(result - expected[i]) <= tolerance * std::abs(expected[i])) continue;
    std::cerr << name << ": result " << i << " is " << result << ", not " << expected[i] << '\n';
    return EXIT_FAILURE;
  }
  std::cout << name << ": agrees with a serial loop on " << expected.size() << " results\n";
  return EXIT_SUCCESS;
}
