// What the sharded algorithms ask of the engine that connects their ranks.
#pragma once

#include <cstddef>
#include <span>

#include <cohort/target/host.hpp>

namespace cohort::sharded {

/// The ranks of a call. co::mpi and co::nccl are two; derive from this for another engine.
///
/// All ranks make the same exchanges in the same order. Their arrays lie in device memory, do not overlap, and are read
/// and written in the order of `stream`. An exchange that fails throws.
class communicator {
 public:
  virtual ~communicator() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  /// Whether exchanges wait for the stream. Calls then always check that the ranks agree, since that costs little more.
  [[nodiscard]] virtual bool waits() const { return false; }

  /// Each rank sends `bytes`, and receives those of all ranks in their order.
  virtual void all_gather(const void* sent, void* received, std::size_t bytes, cudaStream_t stream) const = 0;

  /// Replaces each of `count` unsigned integers, of 1, 4 or 8 bytes, by its sum over the ranks.
  virtual void all_reduce(void* words, std::size_t count, std::size_t word_bytes, cudaStream_t stream) const = 0;

  /// Rank r gets the bytes from sent_offsets[r] up to sent_offsets[r + 1]. What it sends lies likewise in `received`.
  virtual void all_to_all(const void* sent, std::span<const std::size_t> sent_offsets, void* received,
                          std::span<const std::size_t> received_offsets, cudaStream_t stream) const = 0;

  /// Comes before a call waits for the stream, and in such a call after each exchange. An engine whose exchanges fail
  /// later than they return waits here itself, and throws.
  virtual void watch(cudaStream_t /*stream*/) const {}

 protected:
  communicator() = default;
  communicator(const communicator&) = default;
  communicator& operator=(const communicator&) = default;
};

}  // namespace cohort::sharded
