// The sharded algorithms, with threads as ranks.
#include <algorithm>
#include <barrier>
#include <cstring>
#include <functional>
#include <numeric>
#include <thread>

#include "plans.hpp"

namespace {

constexpr int ranks = 3;

// On the simulator all memory is the host's, and no stream lags behind.
struct meeting {
  std::barrier<> all_there{ranks};
  const char* sent[ranks]{};
  const size_t* sent_offsets[ranks]{};
};

struct member {
  meeting& place;
  int rank;

  // Every rank shows its memory, and calls take(other) for each rank while all of that is still there.
  int exchange(const void* sent, const size_t* offsets, const std::function<void(int)>& take) const {
    place.sent[rank] = static_cast<const char*>(sent);
    place.sent_offsets[rank] = offsets;
    place.all_there.arrive_and_wait();
    for (int other = 0; other < ranks; ++other) take(other);
    place.all_there.arrive_and_wait();
    return 0;
  }
};

int all_gather(void* context, const void* sent, void* received, size_t bytes, void* /*stream*/) {
  const member& own = *static_cast<member*>(context);
  return own.exchange(sent, nullptr, [&](int other) {
    std::memcpy(static_cast<char*>(received) + other * bytes, own.place.sent[other], bytes);
  });
}

int all_reduce(void* context, void* words, size_t count, size_t word_bytes, void* /*stream*/) {
  const member& own = *static_cast<member*>(context);
  std::vector<unsigned long long> sums(count);
  own.exchange(words, nullptr, [&](int other) {
    for (size_t i = 0; i < count; ++i) {
      unsigned long long word = 0;
      std::memcpy(&word, own.place.sent[other] + i * word_bytes, word_bytes);
      sums[i] += word;
    }
  });
  for (size_t i = 0; i < count; ++i) std::memcpy(static_cast<char*>(words) + i * word_bytes, &sums[i], word_bytes);
  return 0;
}

int all_to_all(void* context, const void* sent, const size_t* sent_offsets, void* received,
               const size_t* received_offsets, void* /*stream*/) {
  const member& own = *static_cast<member*>(context);
  return own.exchange(sent, sent_offsets, [&](int other) {
    const size_t* part = own.place.sent_offsets[other] + own.rank;
    EXPECT_EQ(part[1] - part[0], received_offsets[other + 1] - received_offsets[other]);
    std::memcpy(static_cast<char*>(received) + received_offsets[other], own.place.sent[other] + part[0],
                part[1] - part[0]);
  });
}

void on_each_rank(const std::function<void(cohort_communicator)>& work) {
  meeting place;
  std::vector<std::jthread> threads;
  threads.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    threads.emplace_back([&, rank] {
      member own{place, rank};
      work({rank, ranks, &own, all_gather, all_reduce, all_to_all});
    });
  }
}

// [sum]
cohort_status sum_over(const cohort_communicator& all, const std::vector<int>& shard, int& total) {
  const cohort_signature signature{.algorithm = "sharded_reduce",
                                   .inputs = {{"values", COHORT_INT32}},
                                   .outputs = {{"out"}},
                                   .back_end = COHORT_ON_SIMULATOR};
  cohort_plan* plan = nullptr;
  cohort_status status = cohort_compile(&signature, &plan);
  if (status != COHORT_OK) {
    const cohort_queue queue{signature.back_end};
    cohort_withdraw(&queue, &all, cohort_message());
    return status;
  }
  const cohort_call call{.inputs = {{shard.data(), shard.size()}},
                         .outputs = {{&total, 1}},
                         .check = COHORT_CHECKED,
                         .communicator = &all};
  status = cohort_launch(plan, &call);
  cohort_destroy(plan);
  return status;
}
// [sum]

plan_pointer sharded(const char* algorithm, const char* input) {
  return compile({.algorithm = algorithm,
                  .inputs = {{input, COHORT_INT32}},
                  .outputs = {{"out"}},
                  .back_end = COHORT_ON_SIMULATOR});
}

TEST(Sharded, SumsAndSortsMatchThoseOfTheWholeSequence) {
  const plan_pointer sort = sharded("sharded_sort", "keys");
  std::mt19937 random{1};
  std::vector<int> whole(700);
  for (int& key : whole) key = static_cast<int>(random() % 50) - 25;
  std::vector<int> sorted = whole;
  std::ranges::sort(sorted);
  for (const std::vector<int>& starts : {std::vector{0, 3, 500, 700}, std::vector{0, 0, 700, 700}}) {
    on_each_rank([&](cohort_communicator all) {
      const auto own_part = [&](const std::vector<int>& items) {
        return std::vector(items.begin() + starts[all.rank], items.begin() + starts[all.rank + 1]);
      };
      std::vector<int> shard = own_part(whole);
      int total = 0;
      EXPECT_EQ(sum_over(all, shard, total), COHORT_OK) << cohort_message();
      EXPECT_EQ(total, std::reduce(whole.begin(), whole.end()));

      cohort_call call{.inputs = {input_of(shard)}, .outputs = {output_of(shard)}, .communicator = &all};
      must(cohort_workspace_size(sort.get(), &call, &call.workspace_bytes));
      std::vector<char> workspace(call.workspace_bytes);
      call.workspace = workspace.data();
      EXPECT_EQ(cohort_launch(sort.get(), &call), COHORT_OK) << cohort_message();
      EXPECT_EQ(shard, own_part(sorted));
    });
  }
}

TEST(Sharded, AnErrorOnOneRankReachesAll) {
  const plan_pointer sum = sharded("sharded_reduce", "values");
  on_each_rank([&](cohort_communicator all) {
    const std::vector<int> shard{all.rank};
    int total = 0;
    const cohort_call usual{
        .inputs = {input_of(shard)}, .outputs = {{&total, 1}}, .check = COHORT_CHECKED, .communicator = &all};
    const bool is_odd = all.rank == 1;

    cohort_call call = usual;
    if (is_odd) call.allocate = [](void* /*allocator*/, size_t /*bytes*/) -> void* { return nullptr; };
    EXPECT_TRUE(failed_with(cohort_launch(sum.get(), &call), is_odd ? COHORT_OUT_OF_MEMORY : COHORT_BAD_ARGUMENT,
                            "the allocator has no"));

    const cohort_queue queue{COHORT_ON_SIMULATOR};
    if (is_odd) {
      EXPECT_EQ(cohort_withdraw(&queue, &all, "no file"), COHORT_OK);
    } else {
      EXPECT_TRUE(failed_with(cohort_launch(sum.get(), &usual), COHORT_BAD_ARGUMENT, "rank 1 has failed: no file"));
    }

    all.terms = is_odd ? "the unit\tfeet\n" : "the unit\tmetres\n";
    EXPECT_TRUE(failed_with(cohort_launch(sum.get(), &usual), COHORT_BAD_ARGUMENT,
                            "disagree on the unit: rank 0 has metres, and rank 1 has feet"));
    all.terms = nullptr;
    EXPECT_EQ(cohort_launch(sum.get(), &usual), COHORT_OK);
    EXPECT_EQ(total, 3);
  });
}

TEST(Sharded, AReproducibleSumOfTooManyRowsIsRefusedOnAllRanks) {
  const plan_pointer sum = compile({.algorithm = "sharded_reduce",
                                    .inputs = {{"values", COHORT_FLOAT32}},
                                    .outputs = {{"out"}},
                                    .options = {{"reproducible", 1}},
                                    .back_end = COHORT_ON_SIMULATOR});
  on_each_rank([&](cohort_communicator all) {
    float memory[2]{7, 0};  // The values are never read, so they need only start after the output.
    const cohort_call call{.inputs = {{&memory[1], std::size_t{1} << 39}},
                           .outputs = {{&memory[0], 1}},
                           .check = COHORT_CHECKED,
                           .communicator = &all};
    EXPECT_TRUE(failed_with(cohort_launch(sum.get(), &call), COHORT_BAD_ARGUMENT,
                            "the number of rows in a reproducible sum is " + std::to_string(std::size_t{ranks} << 39)));
    EXPECT_EQ(memory[0], 7);
  });
}

TEST(Sharded, ABadCommunicatorIsNamed) {
  const plan_pointer sum = sharded("sharded_reduce", "values");
  int total = 0;
  cohort_call call{.outputs = {{&total, 1}}};
  EXPECT_TRUE(failed_with(cohort_launch(sum.get(), &call), COHORT_BAD_ARGUMENT, "the communicator is missing"));
  cohort_communicator all{.rank = 2, .size = 2};
  call.communicator = &all;
  EXPECT_TRUE(failed_with(cohort_launch(sum.get(), &call), COHORT_BAD_ARGUMENT, "lacks one of its three functions"));
  all = {2, 2, nullptr, [](void*, const void*, void*, size_t, void*) { return 7; }, all_reduce, all_to_all};
  EXPECT_TRUE(failed_with(cohort_launch(sum.get(), &call), COHORT_BAD_ARGUMENT, "the rank is 2"));
  all.rank = 1;
  EXPECT_TRUE(failed_with(cohort_launch(sum.get(), &call), COHORT_FAILED, "all_gather gave 7"));
  const cohort_signature good{
      .algorithm = "sharded_reduce", .inputs = {{"values", COHORT_INT32}}, .outputs = {{"out"}}};
  refusals_from(good)("takes no indices", [](cohort_signature& bad) { bad.inputs[1] = {"indices", COHORT_INT32}; });
}

}  // namespace
