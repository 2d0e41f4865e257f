// co::nccl when its communicator fails, which only the mock does on demand.
#include <chrono>

#include "every_call.hpp"
#include "nccl_world.hpp"
#include "recorder.hpp"

namespace support {
namespace {

// The failure comes at each exchange in turn, and only the communicator tells of it.
TEST_ON_RANKS(MockNccl, ReportsAnAsynchronousError) {
  if (chosen_engine() != engine::nccl || ranks.size() == 1) GTEST_SKIP() << "it needs several ranks of NCCL";
  for (std::size_t which = 0; which < every_call{ranks}.all().size(); ++which) {
    bool has_failed = true;
    int allowed = 0;
    for (; has_failed; ++allowed) {
      const nccl_world world;
      world.get()->exchanges_left = allowed;
      const co::nccl engine{world.get()};
      const recorder strict{engine, true};
      every_call calls{strict};
      const std::string before = calls.inputs();
      const std::string outcome = refusal(calls.all()[which].run);
      has_failed = world.get()->has_failed;
      EXPECT_EQ(outcome, has_failed ? "cohort: nccl: remote error: a peer has gone" : "nothing was thrown");
      EXPECT_TRUE(!has_failed || calls.inputs() == before);
    }
    EXPECT_GT(allowed, 2);
  }
}

TEST_ON_RANKS(MockNccl, TimesOut) {
  if (chosen_engine() != engine::nccl || ranks.size() == 1) GTEST_SKIP() << "it needs several ranks of NCCL";
  const nccl_world world;
  world.get()->exchanges_left = 0;
  world.get()->failure = ncclInProgress;
  const co::nccl engine{world.get(), std::chrono::milliseconds{5}};
  EXPECT_EQ(refusal(every_call{engine}.sort().run),
            "cohort: nccl: the wait has timed out: a rank has died, or has not made this call");
}

TEST(MockNccl, RefusesANullCommunicator) {
  EXPECT_EQ(refusal([] { co::nccl{nullptr}; }), "cohort: nccl: the communicator is null");
}

}  // namespace
}  // namespace support
