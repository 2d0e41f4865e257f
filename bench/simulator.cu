// The simulator's rate on a segmented sum.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <exception>
#include <filesystem>
#include <iostream>
#include <vector>

#include <cohort/cohort.hpp>

#include "support/data.hpp"
#include "support/serial.hpp"
#include "support/shapes.hpp"

namespace co = cohort;

int main(int argc, char** argv) try {
  std::filesystem::path file;
  CLI::App app{"Times a segmented sum of 2^24 ints on the simulator."};
  app.add_option("lengths", file, "A file of segment lengths, one on each line")->required();
  CLI11_PARSE(app, argc, argv);

  constexpr int items = 1 << 24;
  const auto host_offsets = bench::make_offsets("file", items, {{"file", bench::read_lengths(file)}});
  const co::buffer offsets{host_offsets};
  const auto values = bench::hashed<int>(items, bench::small_number<int>{});
  co::buffer<int> sums(offsets.size() - 1);

  std::vector<double> seconds(9);
  for (double& time : seconds) {
    const auto start = std::chrono::steady_clock::now();
    co::device::segmented_reduce(values, offsets, sums, co::plus);
    time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  bench::require(sums.to_host() == bench::reduce_serially(host_offsets, bench::small_number<int>{}, co::plus, 0),
                 "the sum");
  std::ranges::sort(seconds);
  std::cout << items / seconds[seconds.size() / 2] / 1e6 << " million items a second\n";
} catch (const std::exception& failure) {
  std::cerr << "cohort_bench_simulator: " << failure.what() << '\n';
  return 1;
}
