// Holds CUDA's device functions, on either back end, to the results of a GPU. docs/simulator_functions.md says how to
// make the record.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include <cohort/host/buffer.hpp>
#include <cohort/host/launch.hpp>

#include "trial.hpp"

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define HAS_EVERY_FUNCTION
#include "float8.hpp"
#include "integers.hpp"
#include "memory.hpp"
#include "narrow_floats.hpp"
#include "reals.hpp"
#endif

namespace co = cohort;

namespace functions {
namespace {

constexpr std::size_t recorded_samples = 64;

__global__ void evaluate(trial shared) {
  if (threadIdx.x == 0) shared.chosen->name[0] = '\0';
#if defined(HAS_EVERY_FUNCTION)
  integer_rows(shared);
  packed_rows(shared);
  rounding_rows(shared);
  special_rows(shared);
  half_rows(shared);
  bfloat_rows(shared);
  float8_rows(shared);
  memory_rows(shared);
#endif
}

struct outcome {
  functions::row row;
  const std::vector<arguments>* inputs;
  std::vector<bits> results;

  [[nodiscard]] bits digest() const {
    bits all = 0;
    for (const bits result : results) all = mixed(all, result);
    return all;
  }
};

class evaluator {
 public:
  evaluator() {
    for (int i = 0; i < static_cast<int>(domain::count); ++i) {
      const std::vector<arguments>& inputs = inputs_.emplace_back(input_maker{}.make(static_cast<domain>(i)));
      trial_.inputs[i] = {on_device_.emplace_back(inputs).data(), static_cast<int>(inputs.size())};
    }
  }

  /// Nothing follows the last row.
  std::optional<outcome> next() {
    co::launch({.block = 32}, evaluate, trial_);
    ++trial_.rows_to_skip;
    const row chosen = chosen_.to_host()[0];
    if (chosen.name[0] == '\0') return {};
    outcome found{chosen, &inputs_[static_cast<int>(chosen.inputs)], results_.to_host()};
    found.results.resize(found.inputs->size());
    return found;
  }

 private:
  std::vector<std::vector<arguments>> inputs_;
  std::vector<co::buffer<arguments>> on_device_;
  co::buffer<bits> results_{most_cases};
  co::buffer<row> chosen_{1};
  trial trial_{0, chosen_.data(), results_.data(), {}};
};

/// Whether each number of one result is within the row's error of the other's. Zeros must agree in sign.
bool is_close(const row& of, bits first, bits second) {
  if (of.ulps == 0) return first == second;
  const bits sign = bits{1} << (of.number_bits - 1), nan = 2 * sign - 1;
  const auto place = [&](bits number) { return number < sign ? sign + number : sign - (number - sign); };
  for (int shift = 0; shift < 64; shift += of.number_bits) {
    const bits x = first >> shift & nan, y = second >> shift & nan;
    if ((x == nan) != (y == nan) || ((x | y) == sign && x != y)) return false;
    if (std::max(place(x), place(y)) - std::min(place(x), place(y)) > static_cast<bits>(of.ulps)) return false;
  }
  return true;
}

/// A row's line has one digest of all its results, or else lists the first of them.
void expect_as_recorded(const outcome& found, const std::vector<bits>& recorded) {
  if (recorded.size() == 1) {
    EXPECT_EQ(found.digest(), recorded[0]) << found.row.name;
    return;
  }
  ASSERT_TRUE(!recorded.empty() && recorded.size() <= found.results.size()) << "no record fits " << found.row.name;
  std::ostringstream first_few;
  int wrong = 0;
  for (std::size_t i = 0; i < recorded.size(); ++i) {
    if (is_close(found.row, found.results[i], recorded[i]) || ++wrong > 4) continue;
    const auto [x, y, z] = (*found.inputs)[i];
    first_few << std::hex << "\n  of " << x << ", " << y << ", " << z << " is " << found.results[i] << ", not "
              << recorded[i];
  }
  EXPECT_EQ(wrong, 0) << found.row.name << first_few.str();
}

std::map<std::string, std::vector<bits>> read_record(const char* path) {
  std::map<std::string, std::vector<bits>> record;
  std::ifstream file{path};
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#')) continue;
    const std::size_t colon = line.find(':');
    std::vector<bits>& values = record[line.substr(0, colon)];
    std::istringstream numbers{line.substr(colon + 1)};
    for (bits value = 0; numbers >> std::hex >> value;) values.push_back(value);
  }
  return record;
}

std::string machine() {
#if defined(__CUDACC__)
  cudaDeviceProp card{};
  EXPECT_EQ(cudaGetDeviceProperties(&card, 0), cudaSuccess);
  std::ostringstream text;
  text << card.name << ", nvcc " << __CUDACC_VER_MAJOR__ << '.' << __CUDACC_VER_MINOR__ << '.' << __CUDACC_VER_BUILD__;
  return text.str();
#else
  return "the simulator";
#endif
}

void write_record(const char* path, bool in_full) {
  std::ofstream file{path};
  file
      << "# Version 1. Results of " << machine() << ". To make them again, on a GPU:\n"
      << "#   COHORT_WRITE_RECORD=tests/functions/record.txt build/gpu/bin/functions_recorded_test\n"
      << "# A line names the inputs, their type and the call. It gives a digest of all results, or the first results.\n"
      << std::hex;
  for (evaluator rows; const std::optional<outcome> found = rows.next();) {
    file << found->row.name << ':';
    const std::size_t listed = in_full ? found->results.size() : found->row.ulps != 0 ? recorded_samples : 0;
    if (listed == 0) file << ' ' << found->digest();
    for (std::size_t i = 0; i < listed; ++i) file << ' ' << found->results[i];
    file << '\n';
  }
  ASSERT_TRUE(file.flush()) << "cannot write " << path;
}

TEST(DeviceFunctions, GiveTheResultsOfAGpu) {
  if (evaluator{}.next() == std::nullopt) GTEST_SKIP() << "some of the functions need sm_90";
  if (const char* path = std::getenv("COHORT_WRITE_RECORD")) write_record(path, false);
  if (const char* path = std::getenv("COHORT_WRITE_FULL_RECORD")) write_record(path, true);

  const char* chosen = std::getenv("COHORT_READ_RECORD");
  auto record = read_record(chosen != nullptr ? chosen : RECORD);
  ASSERT_FALSE(record.empty()) << "cannot read the record";
  for (evaluator rows; const std::optional<outcome> found = rows.next();) {
    expect_as_recorded(*found, record[found->row.name]);
    record.erase(found->row.name);
  }
  for (const auto& [name, values] : record) ADD_FAILURE() << "no row has the name " << name;
}

}  // namespace
}  // namespace functions
