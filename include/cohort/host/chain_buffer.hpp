// chain_buffer: the device memory of a chain.
#pragma once

#include <cohort/core/chain.hpp>
#include <cohort/host/buffer.hpp>
#include <cohort/host/error.hpp>
#include <cohort/target/host.hpp>

namespace cohort {

/// Owns the memory for a chain of totals of type T. It serves one launch at a time.
template <class T>
class chain_buffer {
 public:
  template <detail::integer Count>
  explicit chain_buffer(Count tiles)
      : tiles_(static_cast<int>(detail::checked_size(tiles, "chain_buffer", "the number of tiles", 0, 1 << 30))),
        words_(chain<T>::words_for(tiles_)) {}

  /// Clears the memory, in the stream's order, and gives the argument for the next launch on that stream.
  chain<T> cleared(cudaStream_t stream = nullptr) {
    detail::check(detail::target::fill_bytes(words_.data(), 0, words_.size() * sizeof *words_.data(), stream),
                  "chain_buffer");
    return {words_.data(), tiles_};
  }

 private:
  int tiles_;
  buffer<unsigned long long> words_;
};

}  // namespace cohort
