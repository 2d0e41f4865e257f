// The calls that never wait can be captured in a CUDA graph.
#include <memory>

#include "every_call.hpp"
#include "mirror.hpp"

namespace support {
namespace {

// Captures enqueue(), and gives a function that replays it.
std::function<void()> captured(const std::function<void()>& enqueue) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t made = nullptr;
  EXPECT_EQ(cudaStreamBeginCapture(own_stream(), cudaStreamCaptureModeGlobal), cudaSuccess);
  enqueue();
  EXPECT_EQ(cudaStreamEndCapture(own_stream(), &graph), cudaSuccess);
  EXPECT_EQ(cudaGraphInstantiate(&made, graph), cudaSuccess);
  cudaGraphDestroy(graph);
  return [replay = std::shared_ptr<CUgraphExec_st>{made, cudaGraphExecDestroy}] {
    EXPECT_EQ(cudaGraphLaunch(replay.get(), own_stream()), cudaSuccess);
  };
}

void check_capture(const communicator& ranks) {
  every_call direct{ranks}, replayed{ranks};
  const auto replay = captured([&] {
    for (const auto& each : replayed.that_never_wait()) each.run();
    if (ranks.size() == 1) return replayed.sort().run();
    EXPECT_EQ(refusal(replayed.sort().run),
              "cohort: sharded::sort: this call waits, so it cannot be captured in a graph");
  });
  for (int seed = 1; seed < 3; ++seed) {
    direct.fill(seed), replayed.fill(seed);
    for (const auto& each : ranks.size() == 1 ? direct.all() : direct.that_never_wait()) each.run();
    replay();
    EXPECT_EQ(replayed.outputs(), direct.outputs());
  }
}

TEST_ON_RANKS(Graph, HoldsTheCallsOnNccl) {
  if (chosen_engine() != engine::nccl) GTEST_SKIP() << "the engine is not NCCL";
  check_capture(ranks);
}

// A rank that is alone exchanges nothing. So with one GPU, the next two tests take the two halves apart.
TEST_ON_RANKS(Graph, HoldsTheWorkOfAMiddleRank) {
  if (chosen_engine() != engine::nccl) GTEST_SKIP() << "the engine is not NCCL";
  check_capture(mirror{ranks.size() + 2});
}

TEST_ON_RANKS(Graph, HoldsTheExchangesOfNccl) {
  if (chosen_engine() != engine::nccl) GTEST_SKIP() << "the engine is not NCCL";
  const auto size = static_cast<unsigned>(ranks.size());
  std::vector<std::size_t> offsets;
  for (std::size_t rank = 0; rank <= size; ++rank) offsets.push_back(rank * sizeof(unsigned));
  const co::buffer own{std::vector{7U}};
  auto gathered = stale<unsigned>(size), sums = stale<unsigned>(size);
  captured([&] {
    ranks.all_gather(own.data(), gathered.data(), sizeof(unsigned), own_stream());
    ranks.all_to_all(gathered.data(), offsets, sums.data(), offsets, own_stream());
    ranks.all_reduce(sums.data(), size, sizeof(unsigned), own_stream());
  })();
  EXPECT_TRUE(has_bits(sums, std::vector(size, 7 * size)));
}

}  // namespace
}  // namespace support
