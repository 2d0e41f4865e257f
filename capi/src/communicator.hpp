// A C caller's communicator, as the sharded algorithms take it.
#pragma once

#include <cohort/cohort.h>

#include <cstddef>
#include <span>
#include <string>

#include <cohort/sharded/communicator.hpp>

#include "failure.hpp"
#include "reserved.hpp"

namespace cohort::detail::capi {

class callbacks final : public sharded::communicator {
 public:
  callbacks(std::string_view where, const cohort_communicator& given) : given_(given) {
    require_unused(where, given.reserved);
    if (given.size > 1 && (given.all_gather == nullptr || given.all_reduce == nullptr || given.all_to_all == nullptr))
      fail(where, "the communicator lacks one of its three functions");
  }

  [[nodiscard]] int rank() const override { return given_.rank; }
  [[nodiscard]] int size() const override { return given_.size; }

  void all_gather(const void* sent, void* received, std::size_t bytes, cudaStream_t stream) const override {
    require("all_gather", given_.all_gather(given_.context, sent, received, bytes, stream));
  }

  void all_reduce(void* words, std::size_t count, std::size_t word_bytes, cudaStream_t stream) const override {
    require("all_reduce", given_.all_reduce(given_.context, words, count, word_bytes, stream));
  }

  void all_to_all(const void* sent, std::span<const std::size_t> sent_offsets, void* received,
                  std::span<const std::size_t> received_offsets, cudaStream_t stream) const override {
    require("all_to_all",
            given_.all_to_all(given_.context, sent, sent_offsets.data(), received, received_offsets.data(), stream));
  }

 private:
  static void require(const std::string& exchange, int code) {
    if (code != 0) throw failure{COHORT_FAILED, "the communicator's " + exchange + " gave " + std::to_string(code)};
  }

  const cohort_communicator& given_;
};

}  // namespace cohort::detail::capi
