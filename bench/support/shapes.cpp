#include "shapes.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <fstream>
#include <random>
#include <regex>
#include <stdexcept>

namespace bench {
namespace {

// next_length(items so far) gives each segment's length.
template <class NextLength>
std::vector<int> fill(int items, NextLength next_length) {
  std::vector<int> offsets{0};
  while (offsets.back() < items) {
    const long long length = next_length(offsets.back());
    offsets.push_back(offsets.back() + static_cast<int>(std::min<long long>(length, items - offsets.back())));
  }
  return offsets;
}

// Lengths that are nearly all zero would be repeated until memory runs out.
void refuse_too_many(const lengths& repeated, int items) {
  constexpr long long most_segments = 1 << 30;
  long long sum = 0;
  for (const long long length : repeated) sum += std::min<long long>(length, items);
  if (items > 0 && (sum == 0 || items / sum * std::ssize(repeated) > most_segments)) {
    throw std::runtime_error{"these lengths take more than 2^30 segments to fill " + std::to_string(items) + " items"};
  }
}

}  // namespace

const std::vector<std::string>& synthetic_shapes() {
  static const std::vector<std::string> names{"fixed_1",         "uniform_4",      "uniform_16",   "uniform_64",
                                              "uniform_256",     "uniform_1024",   "uniform_4096", "uniform_65536",
                                              "uniform_4194304", "eight_segments", "one_segment",  "power_law",
                                              "mostly_empty",    "giant_and_short"};
  return names;
}

lengths read_lengths(const std::filesystem::path& file) {
  std::ifstream in{file};
  if (!in) throw std::runtime_error{"cannot read " + file.string()};
  const std::regex form{"(?:\xEF\xBB\xBF)?\\s*([0-9]{1,18})?\\s*"};
  lengths all;
  std::string line;
  for (int number = 1; std::getline(in, line); ++number) {
    std::smatch parts;
    if (line.size() > 256 || !std::regex_match(line, parts, form)) {
      throw std::runtime_error{file.string() + ", line " + std::to_string(number) +
                               ": a length is a whole number from 0"};
    }
    if (parts[1].matched) all.push_back(std::stoll(parts[1]));
  }
  if (in.bad()) throw std::runtime_error{"cannot read " + file.string()};
  if (std::ranges::none_of(all, [](long long length) { return length > 0; })) {
    throw std::runtime_error{file.string() + " has no segment with items"};
  }
  return all;
}

std::vector<int> make_offsets(const std::string& shape, int items, const std::map<std::string, lengths>& real_shapes) {
  std::mt19937_64 random{1};  // NOLINT(cert-msc51-cpp): every run has the same shapes
  const auto up_to = [&](long long most) { return std::uniform_int_distribution<long long>{1, most}(random); };

  if (const auto real = real_shapes.find(shape); real != real_shapes.end()) {
    refuse_too_many(real->second, items);
    std::size_t next = 0;
    return fill(items, [&](int) { return real->second[next++ % real->second.size()]; });
  }
  if (shape == "fixed_1") return fill(items, [](int) { return 1; });
  if (shape == "fixed_4096") return fill(items, [](int) { return 4096; });
  if (shape == "eight_segments") return fill(items, [&](int) { return items / 8; });
  if (shape == "one_segment") return fill(items, [&](int) { return items; });
  if (shape == "mostly_empty") return fill(items, [&](int) { return up_to(10) == 1 ? up_to(64) : 0; });
  if (shape == "power_law") {
    return fill(items, [&](int) {
      const double u = 1 - std::uniform_real_distribution<>{}(random);
      return static_cast<long long>(std::pow(u, -1 / 1.1));
    });
  }
  if (shape == "giant_and_short") {
    return fill(items, [&](int so_far) { return so_far >= items / 4 && so_far < items / 2 ? items / 2 : up_to(32); });
  }
  if (const std::string prefix = "uniform_"; shape.starts_with(prefix)) {
    const long long most = std::stoll(shape.substr(prefix.size()));
    return fill(items, [&](int) { return up_to(most); });
  }
  throw std::runtime_error{"there is no shape named " + shape};
}

}  // namespace bench
