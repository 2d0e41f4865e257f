// Stands in for the other ranks, as if each had sent what this one does. It stays on the stream.
//
// A call then does all of one rank's own work, unless it is a sort. Results that pass through all_reduce are partial.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include <cohort/sharded.hpp>

namespace support {

template <class Word>
__global__ void repeat_words(const Word* part, std::size_t count, Word* copies, std::size_t total) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < total; i += std::size_t{gridDim.x} * blockDim.x)
    copies[i] = part[i % count];
}

class mirror final : public cohort::sharded::communicator {
 public:
  // This is the middle rank.
  explicit mirror(int size) : size_(size) {}

  [[nodiscard]] int rank() const override { return size_ / 2; }
  [[nodiscard]] int size() const override { return size_; }

  void all_gather(const void* sent, void* received, std::size_t bytes, cudaStream_t stream) const override {
    const std::size_t total = bytes * static_cast<std::size_t>(size_);
    if (total == 0) return;
    cohort::launch({.grid = std::min<std::size_t>(total / 1024 + 1, 4096), .block = 256, .stream = stream},
                   repeat_words<char>, static_cast<const char*>(sent), bytes, static_cast<char*>(received), total);
  }

  void all_reduce(void* /*words*/, std::size_t /*count*/, std::size_t /*word_bytes*/,
                  cudaStream_t /*stream*/) const override {}

  void all_to_all(const void* sent, std::span<const std::size_t> sent_offsets, void* received,
                  std::span<const std::size_t> received_offsets, cudaStream_t stream) const override {
    all_gather(static_cast<const char*>(sent) + sent_offsets[rank()], received, received_offsets[1], stream);
  }

 private:
  int size_;
};

}  // namespace support
