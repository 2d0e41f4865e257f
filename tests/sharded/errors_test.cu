// Ranks that disagree or fail, and engines that do.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <stdexcept>

#include "every_call.hpp"
#include "mirror.hpp"
#include "recorder.hpp"

namespace support {
namespace {

// Counts the ranks, which works only if no earlier call has left them out of step.
void expect_in_step(const communicator& ranks) {
  auto counts = stale<long long>(1);
  call(co::sharded::histogram, ranks, co::buffer{std::vector{0}}, counts);
  EXPECT_TRUE(has_bits(counts, {ranks.size() + 0LL}));
}

// attempt(ranks, is_odd) makes the odd call on the last rank, and the usual one on the others.
void expect_disagreement(const communicator& engine, const std::string& term, const std::string& usual,
                         const std::string& odd, const std::function<void(const communicator&, bool)>& attempt) {
  const int last = engine.size() - 1;
  const recorder ranks{engine, true};
  EXPECT_PRED_FORMAT2(testing::IsSubstring,
                      ": the ranks disagree on " + term + ": rank 0 has " + usual + ", and rank " +
                          std::to_string(last) + " has " + odd,
                      refusal([&] { attempt(ranks, ranks.rank() == last); }));
  expect_in_step(engine);
}

TEST_ON_RANKS(SeveralRanks, AllNameWhatDiffers) {
  if (ranks.size() == 1) GTEST_SKIP() << "there is one rank";
  co::buffer floats{std::vector<float>(6)};
  const co::buffer ints{std::vector<int>(6)};
  const co::buffer maps{std::vector(6, first_map)};
  co::buffer<float> sum(1);
  co::buffer<affine> fold(1);
  const auto sum_from = [&](const communicator& all, float start) {
    call(co::sharded::reduce, all, floats, sum, co::plus, co::reproducible, co::init{start});
  };

  expect_disagreement(ranks, "the call", "sharded::reduce", "sharded::sort", [&](const communicator& all, bool odd) {
    odd ? call(co::sharded::sort, all, floats, floats) : sum_from(all, 0);
  });
  expect_disagreement(ranks, "the operator", "plus", "logsumexp", [&](const communicator& all, bool odd) {
    odd ? call(co::sharded::reduce, all, floats, sum, co::logsumexp) : sum_from(all, 0);
  });
  expect_disagreement(ranks, "co::init", "0", "0.1",
                      [&](const communicator& all, bool odd) { sum_from(all, odd ? 0.1F : 0); });
  expect_disagreement(ranks, "the type of counts", "int64", "uint64", [&](const communicator& all, bool odd) {
    odd ? call(co::sharded::histogram, all, ints, co::buffer<unsigned long long>(2))
        : call(co::sharded::histogram, all, ints, co::buffer<long long>(2));
  });
  expect_disagreement(ranks, "the number of bins", "2", "3", [&](const communicator& all, bool odd) {
    call(co::sharded::histogram, all, ints, co::buffer<long long>(odd ? 3 : 2));
  });
  expect_disagreement(ranks, "the size of out", "2", "0", [&](const communicator& all, bool odd) {
    call(co::sharded::scatter_reduce, all, maps, ints, co::buffer<affine>(odd ? 0 : 2), then{}, co::init{first_map});
  });
  expect_disagreement(ranks, "the size of offsets", "2", "1", [&](const communicator& all, bool odd) {
    call(co::sharded::segmented_reduce, all, maps, co::buffer{std::vector<int>(odd ? 1 : 2)},
         co::buffer<affine>(odd ? 0 : 1), then{}, co::init{first_map});
  });
  expect_disagreement(ranks, "k", "2", "3", [&](const communicator& all, bool odd) {
    const std::size_t k = odd ? 3 : 2;
    call(co::sharded::top_k, all, floats, k, co::buffer<float>(k), co::buffer<int>(k), co::fill{0.0F});
  });
  // A sort always checks.
  expect_disagreement(ranks, "the order", "ascending", "descending", [&](const communicator& /*all*/, bool odd) {
    const recorder silent{ranks};
    odd ? call(co::sharded::sort, silent, floats, floats, co::descending)
        : call(co::sharded::sort, silent, floats, floats);
  });
}

// Ranks compare an option's number by this text.
TEST(Terms, TellSixteenBitFloatsApart) {
  EXPECT_EQ(co::detail::text_of(__float2half(1.5F)), "1.5");
  EXPECT_EQ(co::detail::text_of(__float2bfloat16(-0.25F)), "-0.25");
}

// On one rank, attempt(true) has this fault.
void expect_shared_error(const communicator& ranks, const std::string& cause,
                         const std::function<void(bool)>& attempt) {
  const int culprit = ranks.size() / 2;
  const std::string where = "cohort: sharded::segmented_reduce: ";
  const std::string heard = ranks.rank() == culprit ? "" : where + "rank " + std::to_string(culprit) + " has failed: ";
  EXPECT_PRED_FORMAT2(testing::IsSubstring, heard + where + cause, refusal([&] { attempt(ranks.rank() == culprit); }));
  expect_in_step(ranks);
}

TEST_ON_RANKS(Checked, SharesAnErrorOfOneRank) {
  const co::buffer maps{std::vector(4, first_map)};
  const int rows = 4 * ranks.size();
  co::buffer<char> memory(1 << 20);
  const auto fold = [&](const std::vector<int>& offsets, std::size_t results, std::size_t bytes) {
    auto out = stale<affine>(results);
    co::sharded::segmented_reduce(ranks, maps, co::buffer{offsets}, out, then{}, co::init{first_map}, co::checked,
                                  co::workspace{memory.data(), bytes}, co::on{own_stream()});
    return out.to_host();
  };
  expect_shared_error(ranks, "out has 3 items, but there are 2 segments",
                      [&](bool fails) { fold({0, 1, rows}, fails ? 3 : 2, memory.size()); });
  expect_shared_error(ranks, "offsets[2] is too large: the values end at " + std::to_string(rows),
                      [&](bool fails) { fold({0, 1, rows + (fails ? 1 : 0)}, 2, memory.size()); });
  expect_shared_error(ranks, "offsets[1] is descending",
                      [&](bool fails) { fold({2, fails ? 1 : 2, rows}, 2, memory.size()); });
  if (ranks.size() > 1) {
    expect_shared_error(ranks, "workspace has 9 bytes, but this call needs",
                        [&](bool fails) { fold({0, 1, rows}, 2, fails ? 9 : memory.size()); });
  }
  EXPECT_EQ(fold({0, rows}, 1, memory.size())[0], fold_of(std::vector(rows, first_map), 0, rows));
}

TEST(TooManyRanks, AreRefused) {
  auto values = stale<int>(1), out = stale<int>(1);
  EXPECT_EQ(refusal([&] { co::sharded::reduce(mirror{65537}, values, out, co::plus); }),
            "cohort: sharded::reduce: the number of ranks is 65537, but may be at most 65536");
  EXPECT_EQ(refusal([&] { co::sharded::required_workspace(co::sharded::sort, mirror{2049}, values, out); }),
            "cohort: sharded::sort: the number of ranks of a sort is 2049, but may be at most 2048");
}

TEST_ON_RANKS(Withdraw, FailsTheOthersCall) {
  const recorder strict{ranks, true};
  every_call calls{strict};
  for (const auto& [name, run] : calls.all()) {
    if (ranks.rank() == 0) {
      co::sharded::withdraw(strict, "the file is missing", co::on{own_stream()});
    } else {
      EXPECT_EQ(refusal(run), "cohort: sharded::" + name + ": rank 0 has failed: the file is missing");
    }
  }
  expect_in_step(ranks);
}

TEST_ON_RANKS(Unchecked, NeverWaitsOrAgrees) {
  const recorder counted{ranks};
  every_call calls{counted};
  for (const auto& [name, run] : calls.that_never_wait()) {
    counted.seen = {};
    run();
    EXPECT_EQ(counted.seen.watches, 0U) << name;
    EXPECT_LE(counted.seen.exchanges, ranks.size() == 1 ? 0U : 3U) << name;
    EXPECT_LE(counted.seen.gathered_bytes + counted.seen.reduced_bytes + counted.seen.sent_bytes, 64U) << name;
  }
}

// Each exchange in turn fails on all ranks, until the call needs no more.
TEST_ON_RANKS(FailingEngine, LeavesTheInputsUntouched) {
  recorder failing{ranks, true};
  every_call calls{failing};
  for (const auto& [name, run] : calls.all()) {
    const std::string before = calls.inputs();
    std::size_t allowed = 0;
    failing.before_exchange = [&] {
      if (failing.seen.exchanges == allowed) throw std::runtime_error{"the link is down"};
    };
    for (failing.seen = {}; refusal(run) == "the link is down"; failing.seen = {}, ++allowed)
      EXPECT_EQ(calls.inputs(), before) << name << " after " << allowed << " exchanges";
    EXPECT_EQ(failing.seen.exchanges, allowed) << name;
    EXPECT_GE(allowed, ranks.size() == 1 ? 0U : 2U) << name;
  }
}

}  // namespace
}  // namespace support
