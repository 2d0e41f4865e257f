// The `sharded` suite: one rank of NCCL beside the plain call, and the own work of a rank among many.
#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

#include <cohort/nccl.hpp>

#include "calls.hpp"
#include "sharded/mirror.hpp"
#include "support/hash.hpp"
#include "support/session.hpp"

namespace co = cohort;

namespace bench::shards {
namespace {

constexpr int items = 1 << 28;

// It also spoils the words, so that the next call must write them again.
__global__ void take_digest(unsigned* words, std::size_t count, unsigned* digest) {
  unsigned own = 0;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += std::size_t{gridDim.x} * blockDim.x) {
    own += hash(i << 32 | words[i]);
    words[i] = ~words[i];
  }
  atomicAdd(digest, own);
}

unsigned digest_of(const ready_call& call) {
  co::buffer digest{std::vector{0U}};
  for (const auto words : call.outputs)
    co::launch({.grid = 1024, .block = 256}, take_digest, words.data(), words.size(), digest.data());
  return digest.to_host()[0];
}

ncclComm_t one_nccl_rank() {
  static ncclComm_t alone = nullptr;
  if (alone != nullptr) return alone;
  const ncclResult_t outcome = ncclCommInitAll(&alone, 1, nullptr);
  if (outcome != ncclSuccess) throw std::runtime_error{ncclGetErrorString(outcome)};
  return alone;
}

void time_one_rank(const session& run, const call_case& each) {
  result row{.name = "1/" + each.name, .floor_us = {}, .peer = "plain"};
  if (!run.wants(row.name)) return;
  each.prepare(co::nccl{one_nccl_rank()}, items, [&](const ready_call& call) {
    row.peer_us = time_us(call.plain);
    const unsigned expected = digest_of(call);
    row.ours_us = time_us(call.sharded);
    require(digest_of(call) == expected, row.name);
  });
  run.record(row);
}

void time_middle_rank(const session& run, const call_case& each, int ranks) {
  result row{.name = std::to_string(ranks) + "/" + each.name, .floor_us = {}};
  if (!run.wants(row.name) || each.grows == growth::huge_result || each.grows == growth::all_items) return;
  each.prepare(support::mirror{ranks}, items, [&](const ready_call& call) { row.ours_us = time_us(call.sharded); });
  run.record(row);
}

void run_times(const session& run) {
  for (const call_case& each : all_calls()) time_one_rank(run, each);
  for (const int ranks : {8, 512}) {
    for (const call_case& each : all_calls()) time_middle_rank(run, each, ranks);
  }
}

const suite times_suite{"sharded", run_times};

}  // namespace
}  // namespace bench::shards
