// Checks and times every candidate on every shape. It reports to measure.py, one fact a line.
//
// Arguments: the number of items, and then shapes: names, or "@" and a file of lengths.
#include <exception>
#include <future>
#include <iostream>
#include <string>
#include <type_traits>
#include <vector>

#include "support/cuda_check.hpp"
#include "support/serial.hpp"
#include "support/session.hpp"
#include "support/shapes.hpp"
#include "trial.hpp"

namespace tuner {

co::problem seen;

// The default selector, which also notes what it is asked at run time.
struct observer {
  constexpr auto operator()(co::problem p) const {
    if (!std::is_constant_evaluated()) seen = p;
    return co::detail::default_selector_for<policy>{}(p);
  }
};

struct problem_data {
  std::vector<int> offsets;
  std::vector<output> expected;
};

problem_data make_problem(const std::string& shape, int items) {
  const int rows = items / row_size / fixed_size * fixed_size;
  bench::lengths lengths{fixed_size};
  if (shape.starts_with('@')) lengths = bench::read_lengths(shape.substr(1));
  const bool is_listed = shape.starts_with('@') || segments == co::segment_kind::by_size;
  auto offsets = bench::make_offsets(is_listed ? "listed" : shape, rows, {{"listed", lengths}});
  const auto results =
      solve_serially(offsets, [](unsigned bits) { return static_cast<wide<input>>(value_maker{}(bits)); });
  return {std::move(offsets), std::vector<output>(results.begin(), results.end())};
}

void measure(const problem_data& data) {
  const auto values = bench::hashed<input>(static_cast<std::size_t>(data.offsets.back()) * row_size, value_maker{});
  const co::buffer offsets{std::vector<offset>(data.offsets.begin(), data.offsets.end())};
  const co::buffer expected{data.expected};
  co::buffer<output> out(expected.size());
  const arrays all{{values.data(), values.size()}, {offsets.data(), offsets.size()}, {out.data(), out.size()}};
  for (const auto& [number, each] : candidates) {
    co::buffer<char> memory(each.workspace(all));
    bench::check(cudaMemset(out.data(), 0xcd, out.size() * sizeof(output)));
    const double time = bench::time_us([&, run = each.run] { run(all, {memory.data(), memory.size()}); });
    std::cout << (bench::same_bits(out, expected) ? "time " : "wrong ") << number << ' ' << time << '\n' << std::flush;
  }
}

template <class Struct>
void report(const char* kind, Struct value) {
  for_each_field(co::detail::fields{}, value, [kind](const char* name, auto member) {
    std::cout << kind << ' ' << name << ' ' << static_cast<int>(member) << '\n';
  });
}

}  // namespace tuner

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv, argv + argc);
  const int items = std::stoi(arguments.at(1));
  std::vector<std::future<tuner::problem_data>> problems;
  for (int i = 2; i < argc; ++i)
    problems.push_back(std::async(std::launch::async, tuner::make_problem, arguments[i], items));
  std::cout << "gpu " << co::device_name() << '\n';
  for (const auto& problem : problems) problem.wait();

  tuner::enter<tuner::observer>(0);
  for (auto& problem : problems) tuner::measure(problem.get());
  tuner::report("problem", tuner::seen);
  tuner::report("default", tuner::observer{}(tuner::seen));
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
