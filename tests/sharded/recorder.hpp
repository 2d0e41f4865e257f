// A communicator that notes what a call asks of another.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include <cohort/sharded/communicator.hpp>

namespace support {

struct traffic {
  std::size_t exchanges = 0;
  std::size_t gathered_bytes = 0;  // that this rank puts in
  std::size_t reduced_bytes = 0;
  std::size_t sent_bytes = 0;  // to other ranks, by all_to_all
  std::size_t watches = 0;
};

// Unless it `demands_agreement`, calls take it for an engine that never waits.
class recorder final : public cohort::sharded::communicator {
 public:
  explicit recorder(const communicator& engine, bool demands_agreement = false)
      : engine_(engine), demands_agreement_(demands_agreement) {}

  mutable traffic seen;
  std::function<void()> before_exchange = [] {};

  [[nodiscard]] int rank() const override { return engine_.rank(); }
  [[nodiscard]] int size() const override { return engine_.size(); }
  [[nodiscard]] bool waits() const override { return demands_agreement_; }

  void all_gather(const void* sent, void* received, std::size_t bytes, cudaStream_t stream) const override {
    note(seen.gathered_bytes, bytes);
    engine_.all_gather(sent, received, bytes, stream);
  }

  void all_reduce(void* words, std::size_t count, std::size_t word_bytes, cudaStream_t stream) const override {
    note(seen.reduced_bytes, count * word_bytes);
    engine_.all_reduce(words, count, word_bytes, stream);
  }

  void all_to_all(const void* sent, std::span<const std::size_t> sent_offsets, void* received,
                  std::span<const std::size_t> received_offsets, cudaStream_t stream) const override {
    const std::size_t kept = sent_offsets[rank() + 1] - sent_offsets[rank()];
    note(seen.sent_bytes, sent_offsets.back() - sent_offsets.front() - kept);
    engine_.all_to_all(sent, sent_offsets, received, received_offsets, stream);
  }

  void watch(cudaStream_t stream) const override {
    ++seen.watches;
    engine_.watch(stream);
  }

 private:
  void note(std::size_t& total, std::size_t bytes) const {
    before_exchange();
    ++seen.exchanges;
    total += bytes;
  }

  const communicator& engine_;
  bool demands_agreement_;
};

}  // namespace support
