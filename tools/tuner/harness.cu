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
  instance posed;
};

problem_data make_problem(const std::string& shape, int items) {
  const int rows = items / row_size / fixed_size * fixed_size;
  bench::lengths lengths{fixed_size};
  if (shape.starts_with('@')) lengths = bench::read_lengths(shape.substr(1));
  const bool is_listed = shape.starts_with('@') || segments == co::segment_kind::by_size;
  auto offsets = bench::make_offsets(is_listed ? "listed" : shape, rows, {{"listed", lengths}});
  instance posed = pose(offsets);
  return {std::move(offsets), std::move(posed)};
}

// An output, and what it must hold after a call.
template <class T>
struct checked_output {
  co::buffer<T> expected, found;

  explicit checked_output(const std::vector<T>& right) : expected(right), found(right.size()) {}

  co::view<T*> view() { return {found.data(), found.size()}; }
  void poison() { bench::check(cudaMemset(found.data(), 0xcd, found.size() * sizeof(T))); }
  [[nodiscard]] bool is_right() const { return bench::same_bits(found, expected); }
};

void measure(const problem_data& data) {
  const instance& posed = data.posed;
  const auto items = static_cast<std::size_t>(data.offsets.back()) * row_size;
  const auto values = posed.values.empty() ? bench::hashed<input>(items, value_maker{}) : co::buffer{posed.values};
  const co::buffer offsets{std::vector<offset>(data.offsets.begin(), data.offsets.end())};
  const co::buffer others{posed.others};
  const co::buffer carried{posed.carried};
  checked_output out{posed.expected};
  checked_output second_out{posed.second_expected};
  checked_output count{posed.expected_count};
  const auto view = [](const auto& array) { return co::view{array.data(), array.size()}; };
  const arrays all{view(values),  view(offsets),     out.view(),  view(others),
                   view(carried), second_out.view(), count.view()};
  for (const auto& [number, each] : candidates) {
    co::buffer<char> memory(each.workspace(all));
    out.poison();
    second_out.poison();
    count.poison();
    const double time = bench::time_us([&, run = each.run] { run(all, {memory.data(), memory.size()}); });
    const bool is_right = out.is_right() && second_out.is_right() && count.is_right();
    std::cout << (is_right ? "time " : "wrong ") << number << ' ' << time << '\n' << std::flush;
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
