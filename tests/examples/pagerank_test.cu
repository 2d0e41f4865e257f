#include "pagerank.hpp"

#include <gtest/gtest.h>

#include <cstdio>
#include <fstream>
#include <memory>
#include <random>
#include <string>
#include <vector>

namespace {

graph read_text(const std::string& text) {
  const std::string path = testing::TempDir() + "cohort_edges_" + std::to_string(std::random_device{}());
  std::ofstream{path, std::ios::binary} << text;
  const std::unique_ptr<const char, int (*)(const char*)> remover{path.c_str(), std::remove};
  return read_edge_list(path);
}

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

TEST(EdgeList, ReadsAFileAsPeopleSaveIt) {
  const graph links = read_text(
      "\xEF\xBB\xBF"
      "a\tb\r\n\r\n# a remark\r\n  c   b \r\nb a");
  EXPECT_EQ(links.names, (std::vector<std::string>{"a", "b", "c"}));
  EXPECT_EQ(links.offsets, (std::vector<long long>{0, 1, 3, 3}));
  EXPECT_EQ(links.sources, (std::vector{1, 0, 2}));
}

TEST(EdgeList, NamesWhatIsWrong) {
  const auto message = [](const auto& read) -> std::string {
    try {
      read();
    } catch (const std::exception& failure) {
      return failure.what();
    }
    return "";
  };
  EXPECT_TRUE(message([] {
                read_text("a b\nc\n");
              }).ends_with("line 2: an edge is two names in UTF-8, parted by spaces or tabs"));
  EXPECT_TRUE(message([] { read_text("\n"); }).ends_with("has no edges"));
  EXPECT_EQ(message([] { read_edge_list("/"); }), "cannot read /: Is a directory");
}

}  // namespace
