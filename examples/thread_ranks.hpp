// A communicator of one's own: the ranks are threads of one process, which share a GPU.
#pragma once

#include <algorithm>
#include <barrier>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <stdexcept>
#include <thread>
#include <vector>

#include <cuda_runtime.h>

#include <cohort/sharded.hpp>

template <class Word>
__global__ void add_words(Word* sums, const Word* words, std::size_t count) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += std::size_t{gridDim.x} * blockDim.x)
    sums[i] += words[i];
}

class thread_ranks final : public cohort::sharded::communicator {
 public:
  // Calls work(communicator) on each of so many threads, and waits for them.
  static void run(int size, const std::function<void(const communicator&)>& work) {
    meeting all{size};
    std::vector<std::jthread> threads;
    threads.reserve(all.posts.size());
    for (int rank = 0; rank < size; ++rank) threads.emplace_back([&, rank] { work(thread_ranks{all, rank}); });
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return static_cast<int>(all_.posts.size()); }
  [[nodiscard]] bool waits() const override { return true; }

  void all_gather(const void* sent, void* received, std::size_t bytes, cudaStream_t stream) const override {
    by_way_of_rank_0(received, bytes * all_.posts.size(), stream,
                     [&](char* first) { copy(first + bytes * rank_, sent, bytes, stream); });
  }

  void all_reduce(void* words, std::size_t count, std::size_t word_bytes, cudaStream_t stream) const override {
    by_way_of_rank_0(words, count * word_bytes, stream, [&](char* first) {
      if (rank_ == 0) return;
      if (word_bytes == 1) add<std::uint8_t>(first, words, count, stream);
      if (word_bytes == 4) add<std::uint32_t>(first, words, count, stream);
      if (word_bytes == 8) add<std::uint64_t>(first, words, count, stream);
    });
  }

  // [all_to_all]
  void all_to_all(const void* sent, std::span<const std::size_t> sent_offsets, void* received,
                  std::span<const std::size_t> received_offsets, cudaStream_t stream) const override {
    all_.posts[rank_] = {.sent = static_cast<const char*>(sent), .sent_offsets = sent_offsets};
    meet(stream);
    for (int from = 0; from < size(); ++from) {
      const post& other = all_.posts[from];
      copy(static_cast<char*>(received) + received_offsets[from], other.sent + other.sent_offsets[rank_],
           received_offsets[from + 1] - received_offsets[from], stream);
    }
    meet(stream);
  }
  // [all_to_all]

 private:
  struct post {
    char* result = nullptr;
    const char* sent = nullptr;
    std::span<const std::size_t> sent_offsets{};
  };

  struct meeting {
    std::vector<post> posts;
    std::barrier<> barrier;
    std::mutex adding;

    explicit meeting(int size) : posts(size), barrier(size) {}
  };

  thread_ranks(meeting& all, int rank) : all_(all), rank_(rank) {}

  void meet(cudaStream_t stream) const {
    cohort::synchronize(stream);
    all_.barrier.arrive_and_wait();
  }

  // All ranks contribute to the result of rank 0, and then copy it.
  void by_way_of_rank_0(void* result, std::size_t bytes, cudaStream_t stream,
                        const std::function<void(char*)>& contribute) const {
    all_.posts[rank_].result = static_cast<char*>(result);
    meet(stream);
    contribute(all_.posts[0].result);
    meet(stream);
    if (rank_ > 0) copy(result, all_.posts[0].result, bytes, stream);
    meet(stream);
  }

  template <class Word>
  void add(void* sums, const void* words, std::size_t count, cudaStream_t stream) const {
    const std::lock_guard turn{all_.adding};
    cohort::launch({.grid = std::min<std::size_t>(count / 4096 + 1, 1024), .block = 32, .stream = stream},
                   add_words<Word>, static_cast<Word*>(sums), static_cast<const Word*>(words), count);
    cohort::synchronize(stream);
  }

  static void copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
    if (bytes == 0) return;
    const cudaError_t code = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
    if (code != cudaSuccess) throw std::runtime_error{cudaGetErrorString(code)};
  }

  meeting& all_;
  int rank_;
};
