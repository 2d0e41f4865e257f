// The readers of edge lists and of segment lengths. stress/rounds.hpp says how to run these for longer.
#include <gtest/gtest.h>

#include <cstdint>
#include <exception>
#include <iostream>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bench/support/shapes.hpp"
#include "capi/src/files.hpp"
#include "examples/edge_list.hpp"
#include "fuzz/mutate.hpp"
#include "stress/rounds.hpp"

namespace {

namespace capi = cohort::detail::capi;

using words = std::vector<std::string>;
using edges = std::multiset<std::pair<std::string, std::string>>;

// The words of each line, found without the streams and patterns that the readers use.
std::vector<words> split(std::string_view text) {
  std::vector<words> lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.starts_with(fuzz::byte_order_mark)) line.remove_prefix(fuzz::byte_order_mark.size());
    lines.emplace_back();
    while (!line.empty()) {
      const auto word = line.substr(0, line.find_first_of(" \t\r\v\f"));
      if (!word.empty()) lines.back().emplace_back(word);
      line.remove_prefix(std::min(word.size() + 1, line.size()));
    }
  }
  return lines;
}

class Lines : public testing::Test {
 protected:
  // A resaved file reads like the clean one. A damaged one reads as `plainly` has it, or is refused by its name.
  template <class Read, class Plainly>
  void try_variants(fuzz::random& source, const std::string& clean, Read read, Plainly plainly) {
    capi::write_file(path, fuzz::resaved(source, clean));
    EXPECT_EQ(read(path), plainly(clean));

    const std::string damaged = fuzz::mutated(source, clean);
    capi::write_file(path, damaged);
    decltype(read(path)) found;
    try {
      found = read(path);
    } catch (const std::runtime_error& refusal) {
      return expect_names_the_file(refusal);
    }
    EXPECT_EQ(found, plainly(damaged));
  }

  void expect_names_the_file(const std::exception& refusal) const {
    const std::string message = refusal.what();
    EXPECT_TRUE(message.starts_with(path + ", line ") || message.starts_with(path + " has no ")) << message;
  }

  capi::scratch_folder folder;
  std::string path = folder / "lines";
};

edges read_edges(const std::string& path) {
  const graph links = read_edge_list(path);
  edges all;
  std::vector<int> out_degrees(links.names.size());
  for (std::size_t target = 0; target < links.names.size(); ++target) {
    for (auto edge = links.offsets.at(target); edge < links.offsets.at(target + 1); ++edge) {
      all.emplace(links.names.at(links.sources.at(edge)), links.names[target]);
      ++out_degrees[links.sources[edge]];
    }
  }
  EXPECT_EQ(links.out_degrees, out_degrees);
  return all;
}

// The edges of a text that has only remarks and pairs of numbers. Nothing for any other.
std::optional<edges> plain_edges(std::string_view text) {
  const auto is_digits = [](const std::string& word) { return word.find_first_not_of("0123456789") == word.npos; };
  if (text.find('\r') != text.npos) return {};
  edges all;
  for (const words& line : split(text)) {
    if (line.empty() || line[0][0] == '#') continue;
    if (line.size() != 2 || !is_digits(line[0]) || !is_digits(line[1])) return {};
    all.emplace(line[0], line[1]);
  }
  return all;
}

// Each way to write a graph reads as that graph. Damage gives a refusal that names the file, or a sound graph.
TEST_F(Lines, OfEdges) {
  const words separators{" ", "\t", ",", ", ", ";", " ; ", "   "};
  std::cerr.setstate(std::ios::failbit);  // Silences the notes.
  stress::play_rounds(1000, [&](fuzz::random& source, std::uint32_t /*round*/) {
    const bool is_plain = source() % 3 == 0, is_matrix = !is_plain && source() % 4 == 0;
    const bool has_weights = !is_plain && source() % 2 == 0;
    const std::string& separator = separators[source() % (is_plain || is_matrix ? 2 : separators.size())];
    const std::string prefix = is_plain || is_matrix || source() % 2 == 0 ? "" : "n";
    const auto row = [&](const std::string& from, const std::string& to, const std::string& weight) {
      return from + separator + to + (has_weights ? separator + weight : "") + '\n';
    };
    const auto count = 1 + source() % 12;
    std::string clean = is_plain ? "# a remark\n" : "% a remark, or two\n";
    if (is_matrix) {
      clean = std::string{"%%MatrixMarket matrix coordinate "} + (has_weights ? "real" : "pattern") + " general\n" +
              clean + "12 12 " + std::to_string(count) + '\n';
    } else if (!is_plain && source() % 2 == 0) {
      clean += row("source", "target", "weight");
    }
    edges expected;
    while (expected.size() < count) {
      const std::string from = prefix + std::to_string(1 + source() % 6);
      const std::string to = prefix + std::to_string(1 + source() % 12);
      expected.emplace(from, to);
      clean += row(from, to, "0.5");
    }
    capi::write_file(path, fuzz::resaved(source, clean));
    EXPECT_EQ(read_edges(path), expected) << clean;

    const std::string damaged = fuzz::mutated(source, clean);
    capi::write_file(path, damaged);
    try {
      const edges found = read_edges(path);
      EXPECT_EQ(found, plain_edges(damaged).value_or(found)) << damaged;
    } catch (const std::runtime_error& refusal) {
      expect_names_the_file(refusal);
    }
  });
  std::cerr.clear();
}

TEST_F(Lines, OfLengths) {
  stress::play_rounds(100, [&](fuzz::random& source, std::uint32_t /*round*/) {
    std::string clean = "7\n";
    for (auto lines = source() % 12; lines > 0; --lines) clean += std::to_string(source() % 100 / 3 * lines) + '\n';
    const auto read = [](const std::string& file) {
      const auto all = bench::read_lengths(file);
      EXPECT_EQ(bench::make_offsets("listed", 100, {{"listed", all}}).back(), 100);
      return all;
    };
    try_variants(source, clean, read, [](std::string_view text) {
      bench::lengths all;
      for (const words& line : split(text)) {
        if (line.empty()) continue;
        EXPECT_TRUE(line.size() == 1 && line[0].find_first_not_of("0123456789") == std::string::npos);
        all.push_back(std::stoll(line[0]));
      }
      return all;
    });
  });
}

template <class Call>
std::string refusal(Call call) try {
  call();
  return "nothing was thrown";
} catch (const std::runtime_error& failure) {
  return failure.what();
}

TEST(Lengths, ThatCannotBeReadOrUsedAreRefusedAtOnce) {
  EXPECT_EQ(refusal([] { bench::read_lengths("/"); }), "cannot read /");
  bench::lengths sparse(1000, 0);
  sparse.push_back(1);
  EXPECT_EQ(refusal([&] { bench::make_offsets("sparse", 1 << 28, {{"sparse", sparse}}); }),
            "these lengths take more than 2^30 segments to fill 268435456 items");
}

}  // namespace
