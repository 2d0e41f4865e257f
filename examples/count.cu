// Counts the lines, words and bytes of a file, finds its longest line, and lists its commonest bytes and words.
#include <chrono>
#include <exception>
#include <iomanip>
#include <iostream>
#include <string>

#include <cohort/cohort.hpp>

#include "count/chart.hpp"
#include "count/commonest.hpp"
#include "count/lines.hpp"
#include "count/printable.hpp"
#include "count/text.hpp"
#include "count/words.hpp"

namespace counting {
namespace {

using clock = std::chrono::steady_clock;

double milliseconds_since(clock::time_point start) {
  return std::chrono::duration<double, std::milli>{clock::now() - start}.count();
}

// Gives the number of words.
long long print_counts(const text& file) {
  co::buffer<long long> histogram(256);

  const auto start = clock::now();
  co::device::histogram(file, histogram);
  const auto counts = histogram.to_host();
  const long long words = count_words(file);
  const long long longest = find_longest_line(file, counts['\n']);
  const double time = milliseconds_since(start);

  std::cout << "lines " << counts['\n'] << "\nwords " << words << "\nbytes " << file.size() << "\nlongest line "
            << longest << '\n';
  chart(counts);
  const std::string device = co::device_name();
  std::cout << "\ncounted on the " << (device == "CPU simulator" ? device : "GPU (" + device + ')') << " in " << time
            << " ms\n"
            << std::flush;
  return words;
}

void print_commonest_words(const text& file, long long words) try {
  const auto start = clock::now();
  const auto ranking = commonest_words(file, 10, batch_for(words));
  const double time = milliseconds_since(start);
  if (ranking.empty()) return;

  std::cout << "\ncommonest words\n";
  const auto width = static_cast<int>(std::to_string(ranking[0].count).size());
  for (const auto& [spelling, count] : ranking) {
    std::cout << "  " << std::setw(width) << count << ' ' << printable(spelling) << '\n';
  }
  std::cout << "\nranked in " << time << " ms\n";
} catch (const co::error& failure) {
  // A file may fit in memory where its vocabulary does not. The counts stand.
  if (std::string{failure.what()}.find("cannot allocate") == std::string::npos) throw;
  std::cerr << "count: there is too little memory to rank the words: " << failure.what() << '\n';
}

}  // namespace
}  // namespace counting

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: count FILE\n";
    return 2;
  }
  const counting::text file{counting::read_file(argv[1])};
  std::cout << std::fixed << std::setprecision(1);
  const long long words = counting::print_counts(file);
  counting::print_commonest_words(file, words);
} catch (const std::exception& failure) {
  std::cerr << "count: " << failure.what() << '\n';
  return 1;
}
