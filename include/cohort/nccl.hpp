// co::nccl: the sharded algorithms on NCCL.
#pragma once

#include <nccl.h>

#include <cstddef>
#include <span>
#include <thread>

#include <cohort/sharded.hpp>

namespace cohort {

/// The ranks of an NCCL communicator, which must outlive this. Exchanges go on the stream, and do not wait for it.
class nccl final : public sharded::communicator {
 public:
  explicit nccl(ncclComm_t ranks) : ranks_(ranks) {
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
    for (std::size_t peer = 0; peer + 1 < sent_offsets.size() && outcome == ncclSuccess; ++peer) {
      const std::size_t out = sent_offsets[peer + 1] - sent_offsets[peer];
      const std::size_t in = received_offsets[peer + 1] - received_offsets[peer];
      const auto other = static_cast<int>(peer);
      if (out > 0)
        outcome = ncclSend(static_cast<const char*>(sent) + sent_offsets[peer], out, ncclUint8, other, ranks_, stream);
      if (in > 0 && outcome == ncclSuccess)
        outcome = ncclRecv(static_cast<char*>(received) + received_offsets[peer], in, ncclUint8, other, ranks_, stream);
    }
    const ncclResult_t ended = ncclGroupEnd();
    check(outcome != ncclSuccess ? outcome : ended);
  }

  // A rank that has died leaves the stream stuck, and only the communicator tells of it.
  void watch(cudaStream_t stream) const override {
    while (detail::target::is_busy(stream)) {
      check(ncclInProgress);
      std::this_thread::yield();
    }
  }

 private:
  // A communicator that does not block answers later.
  void check(ncclResult_t outcome) const {
    while (outcome == ncclInProgress) {
      const ncclResult_t asked = ncclCommGetAsyncError(ranks_, &outcome);
      if (asked != ncclSuccess) outcome = asked;
    }
    if (outcome != ncclSuccess) detail::fail("nccl", ncclGetErrorString(outcome), ": ", ncclGetLastError(ranks_));
  }

  ncclComm_t ranks_;
  int rank_ = 0, size_ = 0;
};

}  // namespace cohort
