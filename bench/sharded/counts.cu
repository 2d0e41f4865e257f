// The `sharded_counts` suite: the exchanges that each call makes, and their bytes. It writes them to --resources.
#include <algorithm>
#include <cstddef>
#include <iostream>
#include <string>
#include <vector>

#include "calls.hpp"
#include "sharded/mirror.hpp"
#include "sharded/recorder.hpp"
#include "support/session.hpp"
#include "thread_ranks.hpp"

namespace bench::shards {
namespace {

constexpr int most_simulated_ranks = 8;

// Only a sort's exchanges depend on what the other ranks hold. So among many, one rank of any other call is enough.
std::vector<support::traffic> traffic_of(const call_case& each, int ranks, int items) {
  std::vector<support::traffic> seen(ranks);
  const auto count = [&](const communicator& engine) {
    const support::recorder counted{engine};
    each.prepare(counted, items, [](const ready_call& call) { call.sharded(), cohort::synchronize(); });
    seen[engine.rank()] = counted.seen;
  };
  if (ranks <= most_simulated_ranks || each.grows == growth::all_items) {
    thread_ranks::run(ranks, count);
  } else {
    count(support::mirror{ranks});
  }
  return seen;
}

void count_case(const session& run, const call_case& each, int ranks, int log_items) {
  const std::string name = std::to_string(ranks) + "/2^" + std::to_string(log_items) + "/" + each.name;
  if (!run.wants(name)) return;
  if (ranks > most_simulated_ranks && each.grows == growth::all_items && cohort::device_name() == "CPU simulator") {
    std::cerr << "Skipped: " << name << ", which takes a GPU\n";
    return;
  }
  const std::vector<support::traffic> seen = traffic_of(each, ranks, 1 << log_items);
  const auto note = [&](const char* quantity, std::size_t support::traffic::* field) {
    run.note(name, quantity, static_cast<long long>(std::ranges::max(seen, {}, field).*field), "items", 1 << log_items);
  };
  note("exchanges", &support::traffic::exchanges);
  note("gathered_bytes", &support::traffic::gathered_bytes);
  note("reduced_bytes", &support::traffic::reduced_bytes);
  note("sent_bytes", &support::traffic::sent_bytes);
}

void run_counts(const session& run) {
  for (const int ranks : {2, 8, 512}) {
    for (const call_case& each : all_calls()) {
      if (each.grows != growth::none && each.grows != growth::all_items) continue;
      for (const int log_items : {12, 16}) count_case(run, each, ranks, log_items);
    }
  }
}

const suite counts_suite{"sharded_counts", run_counts};

}  // namespace
}  // namespace bench::shards
