// co::mpi: the sharded algorithms on MPI.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <cohort/sharded.hpp>

namespace cohort {

/// The ranks of an MPI communicator, which must outlive this. Exchanges pass through host memory, so they wait for the
/// stream, and any MPI will do. A failure throws if the communicator's handler is MPI_ERRORS_RETURN.
class mpi final : public sharded::communicator {
 public:
  explicit mpi(MPI_Comm ranks) : ranks_(ranks) {
    int is_running = 0;
    int has_ended = 0;
    check(MPI_Initialized(&is_running));
    check(MPI_Finalized(&has_ended));
    if (is_running == 0 || has_ended != 0) detail::fail("mpi", "MPI is not running: call MPI_Init first");
    if (ranks == MPI_COMM_NULL) detail::fail("mpi", "the communicator is MPI_COMM_NULL");
    int joins_two_groups = 0;
    check(MPI_Comm_test_inter(ranks, &joins_two_groups));
    if (joins_two_groups != 0) detail::fail("mpi", "the communicator is an intercommunicator");
    check(MPI_Comm_rank(ranks, &rank_));
    check(MPI_Comm_size(ranks, &size_));
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] bool waits() const override { return true; }

  void all_gather(const void* sent, void* received, std::size_t bytes, cudaStream_t stream) const override {
    const auto ranks = static_cast<std::size_t>(size_);
    in_rounds(bytes, round_bytes / ranks, [&](std::size_t done, std::size_t part) {
      std::vector<char> own(part), parts(part * ranks);
      copy(own.data(), static_cast<const char*>(sent) + done, part, stream);
      const auto count = static_cast<int>(part);
      check(MPI_Allgather(own.data(), count, MPI_BYTE, parts.data(), count, MPI_BYTE, ranks_));
      if (part == bytes) return copy(received, parts.data(), parts.size(), stream);
      for (std::size_t from = 0; from < ranks; ++from)
        copy(static_cast<char*>(received) + from * bytes + done, &parts[from * part], part, stream);
    });
  }

  void all_reduce(void* words, std::size_t count, std::size_t word_bytes, cudaStream_t stream) const override {
    const auto type = word_bytes == 1 ? MPI_UINT8_T : word_bytes == 4 ? MPI_UINT32_T : MPI_UINT64_T;
    in_rounds(count * word_bytes, round_bytes, [&](std::size_t done, std::size_t part) {
      std::vector<char> sums(part);
      copy(sums.data(), static_cast<char*>(words) + done, part, stream);
      check(MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(part / word_bytes), type, MPI_SUM, ranks_));
      copy(static_cast<char*>(words) + done, sums.data(), part, stream);
    });
  }

  void all_to_all(const void* sent, std::span<const std::size_t> sent_offsets, void* received,
                  std::span<const std::size_t> received_offsets, cudaStream_t stream) const override {
    const auto ranks = static_cast<std::size_t>(size_);
    unsigned long long longest = 0;
    for (std::size_t to = 0; to < ranks; ++to)
      longest = std::max<unsigned long long>(longest, sent_offsets[to + 1] - sent_offsets[to]);
    check(MPI_Allreduce(MPI_IN_PLACE, &longest, 1, MPI_UNSIGNED_LONG_LONG, MPI_MAX, ranks_));

    in_rounds(longest, round_bytes / ranks, [&](std::size_t done, std::size_t part) {
      staged out{sent_offsets, done, part}, in{received_offsets, done, part};
      for (std::size_t to = 0; to < ranks; ++to)
        copy(out.of(to), static_cast<const char*>(sent) + out.sources[to], out.size_of(to), stream);
      check(MPI_Alltoallv(out.of(0), out.counts.data(), out.starts.data(), MPI_BYTE, in.of(0), in.counts.data(),
                          in.starts.data(), MPI_BYTE, ranks_));
      for (std::size_t from = 0; from < ranks; ++from)
        copy(static_cast<char*>(received) + in.sources[from], in.of(from), in.size_of(from), stream);
    });
  }

 private:
  // This bounds the host memory of an exchange, and keeps its counts within MPI's ints.
  static constexpr std::size_t round_bytes = std::size_t{1} << 26;

  // One round's bytes of each rank's part, side by side in host memory.
  struct staged {
    std::vector<std::size_t> sources;
    std::vector<int> counts, starts{0};
    std::vector<char> bytes;

    staged(std::span<const std::size_t> offsets, std::size_t done, std::size_t part) {
      for (std::size_t rank = 0; rank + 1 < offsets.size(); ++rank) {
        sources.push_back(std::min(offsets[rank] + done, offsets[rank + 1]));
        counts.push_back(static_cast<int>(std::min(part, offsets[rank + 1] - sources.back())));
        starts.push_back(starts.back() + counts.back());
      }
      bytes.resize(static_cast<std::size_t>(starts.back()) + 1);
    }

    [[nodiscard]] char* of(std::size_t rank) { return bytes.data() + starts[rank]; }
    [[nodiscard]] std::size_t size_of(std::size_t rank) const { return static_cast<std::size_t>(counts[rank]); }
  };

  template <class Step>
  static void in_rounds(std::size_t bytes, std::size_t most, Step step) {
    for (std::size_t done = 0; done < bytes; done += most) step(done, std::min(most, bytes - done));
  }

  static void copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
    if (bytes > 0) detail::check(detail::target::copy(to, from, bytes, stream), "mpi");
  }

  static void check(int code) {
    if (code == MPI_SUCCESS) return;
    char text[MPI_MAX_ERROR_STRING];
    int length = 0;
    MPI_Error_string(code, text, &length);
    detail::fail("mpi", std::string_view{text, static_cast<std::size_t>(length)});
  }

  MPI_Comm ranks_;
  int rank_ = 0, size_ = 0;
};

}  // namespace cohort
