// co::nccl: the sharded algorithms on NCCL.
#pragma once

#include <nccl.h>

#include <chrono>
#include <cstddef>
#include <span>
#include <string_view>
#include <thread>

#include <cohort/sharded.hpp>

namespace cohort {

/// The ranks of an NCCL communicator, which must outlive this. Exchanges go on the stream, and do not wait for it.
/// NCCL need not notice that a rank has died, so a call that does wait throws after `timeout`.
class nccl final : public sharded::communicator {
 public:
  explicit nccl(ncclComm_t ranks, std::chrono::duration<double> timeout = std::chrono::minutes{10})
      : ranks_(ranks), timeout_(timeout) {
    if (ranks == nullptr) detail::fail("nccl", "the communicator is null");
    check(ncclCommUserRank(ranks, &rank_));
    check(ncclCommCount(ranks, &size_));
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  void all_gather(const void* sent, void* received, std::size_t bytes, cudaStream_t stream) const override {
    check(ncclAllGather(sent, received, bytes, ncclUint8, ranks_, stream));
  }

  void all_reduce(void* words, std::size_t count, std::size_t word_bytes, cudaStream_t stream) const override {
    const ncclDataType_t type = word_bytes == 1 ? ncclUint8 : word_bytes == 4 ? ncclUint32 : ncclUint64;
    check(ncclAllReduce(words, words, count, type, ncclSum, ranks_, stream));
  }

  void all_to_all(const void* sent, std::span<const std::size_t> sent_offsets, void* received,
                  std::span<const std::size_t> received_offsets, cudaStream_t stream) const override {
    check(ncclGroupStart());
    // The group must end even after a failure.
    ncclResult_t outcome = ncclSuccess;
    const auto goes_on = [&] { return outcome == ncclSuccess || outcome == ncclInProgress; };
    for (std::size_t peer = 0; peer + 1 < sent_offsets.size() && goes_on(); ++peer) {
      const std::size_t out = sent_offsets[peer + 1] - sent_offsets[peer];
      const std::size_t in = received_offsets[peer + 1] - received_offsets[peer];
      const auto other = static_cast<int>(peer);
      if (out > 0)
        outcome = ncclSend(static_cast<const char*>(sent) + sent_offsets[peer], out, ncclUint8, other, ranks_, stream);
      if (in > 0 && goes_on())
        outcome = ncclRecv(static_cast<char*>(received) + received_offsets[peer], in, ncclUint8, other, ranks_, stream);
    }
    const ncclResult_t ended = ncclGroupEnd();
    check(goes_on() ? ended : outcome);
  }

  // A rank that has died leaves the stream stuck, or lets it end with no data. Only the communicator tells of it.
  void watch(cudaStream_t stream) const override {
    wait_while([&] {
      const bool is_busy = detail::target::is_busy(stream);
      return is_under_way() || is_busy;
    });
  }

 private:
  // A communicator that does not block answers later.
  void check(ncclResult_t outcome) const {
    if (outcome == ncclInProgress) return wait_while([&] { return is_under_way(); });
    refuse_failure(outcome);
  }

  [[nodiscard]] bool is_under_way() const {
    ncclResult_t state = ncclSuccess;
    refuse_failure(ncclCommGetAsyncError(ranks_, &state));
    refuse_failure(state);
    return state == ncclInProgress;
  }

  void refuse_failure(ncclResult_t outcome) const {
    if (outcome == ncclSuccess || outcome == ncclInProgress) return;
    const std::string_view cause = ncclGetLastError(ranks_);
    detail::fail("nccl", ncclGetErrorString(outcome), cause.empty() ? "" : ": ", cause);
  }

  template <class Condition>
  void wait_while(Condition holds) const {
    const auto start = std::chrono::steady_clock::now();
    while (holds()) {
      if (std::chrono::steady_clock::now() - start > timeout_)
        detail::fail("nccl", "the wait has timed out: a rank has died, or has not made this call");
      std::this_thread::yield();
    }
  }

  ncclComm_t ranks_;
  std::chrono::duration<double> timeout_;
  int rank_ = 0, size_ = 0;
};

}  // namespace cohort
