// The chart of the commonest bytes.
#pragma once

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

namespace counting {

inline std::string name_of(int byte) {
  std::ostringstream name;
  if (byte >= ' ' && byte <= '~') {
    name << '\'' << static_cast<char>(byte) << '\'';
  } else {
    name << "0x" << std::hex << std::setw(2) << std::setfill('0') << byte;
  }
  return name.str();
}

inline void chart(const std::vector<long long>& counts) {
  constexpr int bars = 10, width = 50;
  std::vector<int> order(counts.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return counts[a] > counts[b]; });
  const long long most = counts[order[0]];
  if (most > 0) std::cout << "\ncommonest bytes\n";
  for (int i = 0; i < bars && counts[order[i]] > 0; ++i) {
    const long long count = counts[order[i]];
    std::cout << std::setw(6) << name_of(order[i]) << ' ' << std::string((count * width + most - 1) / most, '#') << ' '
              << count << '\n';
  }
}

}  // namespace counting
