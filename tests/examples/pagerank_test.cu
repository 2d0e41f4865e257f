#include "pagerank.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "read_text.hpp"

namespace {

TEST(PageRank, MatchesASerialLoop) {
  std::mt19937 source{1};  // NOLINT(cert-msc51-cpp)
  std::string text;
  for (int edge = 0; edge < 7000; ++edge) {
    text += std::to_string(source() % 400) + ' ' + std::to_string(source() % (1 + source() % 500)) + '\n';
  }
  const graph links = read_text(text);
  const auto nodes = links.names.size();

  std::vector<double> expected(nodes, 1.0 / static_cast<double>(nodes));
  for (int step = 0; step < 200; ++step) {
    double shared = 1 - damping;
    for (std::size_t i = 0; i < nodes; ++i) shared += links.out_degrees[i] == 0 ? damping * expected[i] : 0;
    std::vector<double> next(nodes, shared / static_cast<double>(nodes));
    for (std::size_t i = 0; i < nodes; ++i) {
      for (auto edge = links.offsets[i]; edge < links.offsets[i + 1]; ++edge) {
        next[i] += damping * expected[links.sources[edge]] / links.out_degrees[links.sources[edge]];
      }
    }
    expected = next;
  }
  const auto found = pagerank(links);
  for (std::size_t i = 0; i < nodes; ++i) ASSERT_NEAR(found[i], expected[i], 1e-9) << i;
}

TEST(PageRank, SharesRankByWeight) {
  // Node a gives b and c a quarter and three quarters. Their edges weigh nothing, so they share with all.
  for (const char* text :
       {"a b 1\na c 3\nb c 0\n", "from to weight\na b 0.5e308\na c 1.5e308\n", "a b\na c\na c\na c\n"}) {
    const auto found = pagerank(read_text(text));
    const double a = 1 / (3 + damping);
    EXPECT_NEAR(found[0], a, 1e-9);
    EXPECT_NEAR(found[1], a * (1 + damping / 4), 1e-9);
    EXPECT_NEAR(found[2], a * (1 + damping * 3 / 4), 1e-9);
  }
}

}  // namespace
