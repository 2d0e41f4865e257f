// Checks and times every candidate on every shape. It reports to measure.py, one fact a line.
//
// Arguments: the number of items, the number of bins, and then shapes: names, or "@" and a file of lengths.
#include <exception>
#include <future>
#include <iostream>
#include <string>
#include <type_traits>
#include <vector>

#include "support/cuda_check.hpp"
#include "support/data.hpp"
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
    return co::TUNE_DEFAULTS(p);
  }
};

struct sample_maker {
  unsigned bins;

  __host__ __device__ input operator()(unsigned bits) const {
    if constexpr (kind == family::histogram) {
      return static_cast<input>(bits % bins);
    } else if constexpr (std::is_integral_v<input>) {
      return bench::small_number<input>{}(bits);
    } else {
      return static_cast<input>(bench::small_number<float>{}(bits));
    }
  }
};

struct problem_data {
  std::vector<int> offsets;
  std::vector<output> expected;
};

template <class T>
using wide = std::conditional_t<std::is_arithmetic_v<T>, T, float>;

std::vector<output> solve_serially(const std::vector<int>& offsets, sample_maker make) {
  using A = std::common_type_t<wide<input>, wide<output>>;
  const auto widened = [make](unsigned bits) { return static_cast<wide<input>>(make(bits)); };
  const auto as_output = [](const auto& results) { return std::vector<output>(results.begin(), results.end()); };
  if constexpr (kind == family::histogram) {
    return as_output(bench::count_serially<long long>(offsets.back(), make.bins, widened));
  } else if constexpr (kind == family::argmax) {
    return as_output(bench::argmax_serially<long long>(offsets, widened));
  } else if constexpr (kind == family::scan) {
    return as_output(bench::scan_serially<A>(offsets, widened, op));
  } else {
    return as_output(bench::reduce_serially(offsets, widened, op, A{}, columns));
  }
}

problem_data make_problem(const std::string& shape, int items, sample_maker make) {
  const int rows = items / columns / fixed_size * fixed_size;
  bench::lengths lengths{fixed_size};
  if (shape.starts_with('@')) lengths = bench::read_lengths(shape.substr(1));
  const bool is_listed = shape.starts_with('@') || segments == co::segment_kind::by_size;
  auto offsets = bench::make_offsets(is_listed ? "listed" : shape, rows, {{"listed", lengths}});
  auto expected = solve_serially(offsets, make);
  return {std::move(offsets), std::move(expected)};
}

void measure(const problem_data& data, sample_maker make) {
  const auto values = bench::hashed<input>(static_cast<std::size_t>(data.offsets.back()) * columns, make);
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

void describe() {
  const auto print = [](const char* name, auto value) {
    std::cout << "problem " << name << ' ' << static_cast<int>(value) << '\n';
  };
  print("arch", seen.arch);
  print("input_bytes", seen.input_bytes);
  print("accumulator_bytes", seen.accumulator_bytes);
  print("output_bytes", seen.output_bytes);
  print("offset_bytes", seen.offset_bytes);
  print("op", seen.op);
  print("segments", seen.segments);
  print("by_rows", seen.by_rows);
  print("is_reproducible", seen.is_reproducible);
  auto policy = observer{}(seen);
  for_each_field(co::detail::fields{}, policy,
                 [](const char* name, int value) { std::cout << "default " << name << ' ' << value << '\n'; });
}

}  // namespace tuner

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv, argv + argc);
  const int items = std::stoi(arguments.at(1));
  const tuner::sample_maker make{static_cast<unsigned>(std::stoi(arguments.at(2)))};
  std::vector<std::future<tuner::problem_data>> problems;
  for (int i = 3; i < argc; ++i)
    problems.push_back(std::async(std::launch::async, tuner::make_problem, arguments[i], items, make));
  std::cout << "gpu " << co::device_name() << '\n';
  for (const auto& problem : problems) problem.wait();

  tuner::enter<tuner::observer>(0);
  for (auto& problem : problems) tuner::measure(problem.get(), make);
  tuner::describe();
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
