// The readers of edge lists and of segment lengths. stress/rounds.hpp says how to run these for longer.
#include <gtest/gtest.h>

#include <cstdint>
#include <exception>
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
      const std::string message = refusal.what();
      EXPECT_TRUE(message.starts_with(path + ", line ") || message.starts_with(path + " has no ")) << message;
      return;
    }
    EXPECT_EQ(found, plainly(damaged));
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

TEST_F(Lines, OfEdges) {
  stress::play_rounds(300, [&](fuzz::random& source, std::uint32_t /*round*/) {
    std::string clean = "# a remark\n";
    for (auto lines = 1 + source() % 12; lines > 0; --lines) {
      clean += std::to_string(source() % 6) + " \t"[lines % 2];
      clean += std::to_string(source() % 12) + '\n';
    }
    try_variants(source, clean, read_edges, [](std::string_view text) {
      edges all;
      for (const words& line : split(text)) {
        if (line.empty() || line[0][0] == '#') continue;
        EXPECT_EQ(line.size(), 2U);
        all.emplace(line[0], line.back());
      }
      return all;
    });
  });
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
