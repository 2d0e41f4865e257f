#include "bfs.hpp"

#include <gtest/gtest.h>

#include <cstddef>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "read_text.hpp"

namespace {

std::vector<int> serial_depths(const graph& links, int source) {
  std::vector<std::vector<int>> targets(links.names.size());
  for (std::size_t node = 0; node < targets.size(); ++node) {
    for (auto edge = links.offsets[node]; edge < links.offsets[node + 1]; ++edge)
      targets[links.sources[edge]].push_back(static_cast<int>(node));
  }
  std::vector<int> depths(targets.size(), unreached);
  depths[source] = 0;
  std::vector<int> queue{source};
  for (std::size_t i = 0; i < queue.size(); ++i) {
    for (const int target : targets[queue[i]]) {
      if (depths[target] != unreached) continue;
      depths[target] = depths[queue[i]] + 1;
      queue.push_back(target);
    }
  }
  return depths;
}

TEST(Bfs, MatchesASerialSearch) {
  // Node 0 has a quarter of the edges, and many nodes have none.
  std::mt19937 random{1};  // NOLINT(cert-msc51-cpp)
  std::string text = "1 2\n";
  for (int edge = 0; edge < 20000; ++edge) {
    const auto source = edge % 4 == 0 ? 0 : random() % (1 + random() % 9000);
    text += std::to_string(source) + ' ' + std::to_string(random() % 9000) + '\n';
  }
  const graph links = read_text(text);
  for (const char* name : {"0", "1"}) {
    const int source = node_named(links, name);
    EXPECT_EQ(depths_from(links, source), serial_depths(links, source)) << name;
  }
}

TEST(Bfs, FollowsEdgesOneWay) {
  const std::string text = "a b\nb b\nb c\nb c\nd a\n";
  EXPECT_EQ(depths_from(read_text(text), 0), (std::vector{0, 1, 2, unreached}));
  EXPECT_EQ(depths_from(read_text(text), 2), (std::vector{unreached, unreached, 0, unreached}));
  EXPECT_EQ(depths_from(read_text(text, {.undirected = true}), 2), (std::vector{2, 1, 0, 3}));
}

TEST(Bfs, TakesAGraphWithNoEdges) {
  EXPECT_EQ(depths_from(edge_list::assemble({"a", "b"}, {}, false), 1), (std::vector{unreached, 0}));
}

TEST(Bfs, NamesAnUnknownSource) {
  try {
    FAIL() << node_named(read_text("a b\n"), "A");
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "the graph has no node named \"A\"");
  }
}

}  // namespace
