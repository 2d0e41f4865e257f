// Block histograms of 256 x 8 bytes, against CUB's.
#include <array>
#include <cstddef>
#include <span>
#include <string>

#include <cub/block/block_histogram.cuh>

#include "cases.hpp"
#include "loop.hpp"
#include "support/cub_version.hpp"

namespace bench {
namespace {

constexpr int bins = 256;

// An item's low byte is its sample. Each round adds to it the count of its thread's bin, which keeps uniform samples
// uniform and constant ones constant. The higher bytes keep the counts for the check.
template <bool Constant>
struct counting {
  using item = unsigned;
  static constexpr int threads = bins, items = 8;

  __device__ static item make(unsigned bits) { return Constant ? 7 : bits; }

  static void serial(std::span<item> x) {
    std::array<unsigned, bins> counts{};
    for (const item v : x) ++counts[v % bins];
    for (std::size_t i = 0; i < x.size(); ++i) x[i] += counts[i / items];
  }
};

using tile = co::items<unsigned, 8>;

__device__ co::items<unsigned char, 8> samples_of(const tile& x) {
  return co::transform(x, [](unsigned v) { return static_cast<unsigned char>(v); });
}

template <class Algorithm>
struct our_histogram {
  __device__ void operator()(tile& x) const {
    const auto counts = co::histogram<bins>(co::this_block<bins>(), samples_of(x), Algorithm{});
    for (unsigned& v : x) v += counts[0];
  }
};

// A thread clears only the counter that it has read, so one barrier a call is enough.
template <cub::BlockHistogramAlgorithm Algorithm>
struct cub_histogram {
  __device__ void operator()(tile& x) const {
    using histogram = cub::BlockHistogram<unsigned char, bins, tile::size(), bins, Algorithm>;
    __shared__ typename histogram::TempStorage storage;
    __shared__ unsigned counts[bins];
    auto samples = samples_of(x);
    histogram{storage}.Histogram(samples.values, counts);
    __syncthreads();
    for (unsigned& v : x) v += counts[threadIdx.x];
  }
};

template <bool Constant, cub::BlockHistogramAlgorithm Theirs, class Algorithm>
void compare(const session& run, const std::string& name, Algorithm /*ours*/) {
  if (!run.wants(name)) return;
  loop<counting<Constant>>{name, bins}.compare(run, cub_name(), our_histogram<Algorithm>{}, cub_histogram<Theirs>{});
}

}  // namespace

void run_group_histograms(const session& run) {
  compare<false, cub::BLOCK_HISTO_ATOMIC>(run, "block_histogram_atomic/uniform", co::algorithm::atomic);
  compare<true, cub::BLOCK_HISTO_ATOMIC>(run, "block_histogram_atomic/constant", co::algorithm::atomic);
  compare<false, cub::BLOCK_HISTO_SORT>(run, "block_histogram_sort/uniform", co::algorithm::sort);
}

}  // namespace bench
