// The ranks of one call: their agreement, and their exchanges.
#pragma once

#include <cstddef>
#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <cohort/device/launcher.hpp>
#include <cohort/kernel/sharded/starts.hpp>
#include <cohort/sharded/communicator.hpp>
#include <cohort/sharded/statement.hpp>

namespace cohort::detail {

// A sharded algorithm runs twice, as any other. In the rehearsal it states its terms, and exchanges nothing.
class peers {
 public:
  peers(std::string_view where, const sharded::communicator& engine, cudaStream_t stream, bool wants_agreement)
      : engine_(engine),
        stream_(stream),
        size_(static_cast<int>(checked_size(engine.size(), where, "the number of ranks", 1, most_ranks))),
        rank_(static_cast<int>(checked_size(engine.rank(), where, "the rank", 0, size_ - 1))),
        agrees_(size_ > 1 && (wants_agreement || engine.waits())) {
    state("the call", where);
  }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_alone() const { return size_ == 1; }
  [[nodiscard]] bool agrees() const { return agrees_; }

  // Something that all ranks must have alike.
  void state(std::string_view name, const auto&... value) {
    if (!agrees_ || !statements_.empty()) return;
    terms_.append(name).append("\t");
    (add_text(terms_, value), ...);
    terms_.append("\n");
  }

  void state_lines(std::string_view lines) {
    if (agrees_) terms_ += lines;
  }

  void state_rows(index rows) { rows_ = rows; }

  // These are known once the ranks have agreed. Before that, and in a call that is not checked, the total is 0.
  [[nodiscard]] index rows_of(int rank) const { return statements_[static_cast<std::size_t>(rank)].rows; }
  [[nodiscard]] index all_rows() const {
    index total = is_alone() ? rows_ : 0;
    for (const statement& each : statements_) total += each.rows;
    return total;
  }

  // Takes a step that exchanges nothing. If it throws on any rank, or the terms differ, this throws on all.
  void agree_after(const auto& machine, auto step) {
    if (!agrees_) return step();
    try {
      step();
    } catch (const std::exception& cause) {
      withdraw(machine, cause.what());
      throw;
    }
    statements_ = hear(machine, statement{rows_, false, terms_});
    require_agreement(machine.name, statements_);
  }

  // The same for a step that can only fail in a checked call, and then waits.
  void validate(const auto& launcher, auto step) {
    launcher.validates() ? agree_after(launcher.machine(), step) : step();
  }

  void withdraw(const auto& machine, std::string_view cause) const {
    if (agrees_) static_cast<void>(hear(machine, statement{0, true, cause}));
  }

  void all_gather(const auto& launcher, const void* sent, void* received, std::size_t bytes) const {
    if (launcher.rehearses() || bytes == 0) return;
    engine_.all_gather(sent, received, bytes, stream_);
    await_exchange();
  }

  void all_reduce(const auto& launcher, void* words, std::size_t bytes, std::size_t word_bytes) const {
    if (launcher.rehearses() || bytes == 0 || is_alone()) return;
    engine_.all_reduce(words, bytes / word_bytes, word_bytes, stream_);
    await_exchange();
  }

  // Each rank's part ends at row(rank + 1).
  void all_to_all(const auto& launcher, const void* sent, auto sent_row, void* received, auto received_row,
                  std::size_t row_bytes) const {
    if (launcher.rehearses()) return;
    std::vector<std::size_t> from, to;
    for (int rank = 0; rank <= size_; ++rank) {
      from.push_back(static_cast<std::size_t>(sent_row(rank)) * row_bytes);
      to.push_back(static_cast<std::size_t>(received_row(rank)) * row_bytes);
    }
    engine_.all_to_all(sent, from, received, to, stream_);
    await_exchange();
  }

  // Waits for the stream.
  void read(const auto& machine, void* to, const void* from, std::size_t bytes) const {
    engine_.watch(stream_);
    machine.copy(to, from, bytes);
  }

  // The start of each shard and then the total, in the workspace.
  [[nodiscard]] const index* find_starts(auto& launcher) const {
    index* own = nullptr;
    index* starts = nullptr;
    launcher.take(starts, size_ + 1);
    launcher.take(own, 1);
    launcher.start({}, note_rows_entry<>{}, is_alone() ? starts : own, rows_);
    if (!is_alone()) all_gather(launcher, own, starts, sizeof(index));
    launcher.start({1, shard_threads}, sum_rows_entry<>{}, starts, size_);
    return starts;
  }

 private:
  static constexpr int most_ranks = 1 << 16;

  // In a call that may wait, no kernel sees what a failed exchange has left.
  void await_exchange() const {
    if (agrees_) engine_.watch(stream_);
  }

  [[nodiscard]] std::vector<statement> hear(const auto& machine, const statement& own) const {
    std::vector<statement> all(static_cast<std::size_t>(size_));
    const auto memory = machine.borrow((all.size() + 1) * sizeof own);
    auto* received = static_cast<statement*>(memory.get());
    engine_.watch(stream_);
    machine.copy(received + size_, &own, sizeof own);
    engine_.all_gather(received + size_, received, sizeof own, stream_);
    read(machine, all.data(), received, all.size() * sizeof own);
    return all;
  }

  const sharded::communicator& engine_;
  cudaStream_t stream_;
  int size_, rank_;
  bool agrees_;
  index rows_ = 0;
  std::string terms_;
  std::vector<statement> statements_;
};

// An output of a sharded call, as its engine sees it.
struct plain_output {
  void* first;
  index size;
  std::size_t item_bytes, alignment;

  [[nodiscard]] std::size_t bytes() const { return static_cast<std::size_t>(size) * item_bytes; }

  // If each item is zero on all ranks but one, this gives every rank all of them.
  void share(const auto& launcher, const peers& ranks) const {
    ranks.all_reduce(launcher, first, bytes(), alignment < sizeof(unsigned) ? 1 : sizeof(unsigned));
  }
};

constexpr kernel_shape thread_for_each(index count) { return {divide_up(count, index{shard_threads}), shard_threads}; }

}  // namespace cohort::detail
