// Histograms of 2^28 samples.
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cub/device/device_histogram.cuh>

#include "case.hpp"

namespace bench {
namespace {

constexpr int items = 1 << 28;

template <class T>
std::vector<T> make_samples(const std::string& spread, unsigned bins) {
  std::vector<T> samples(items, static_cast<T>(bins / 3));
  if (spread == "constant") return samples;
  const bool zipf = spread == "zipf";
  const float log_bins = std::log2(static_cast<float>(bins));
  for (int i = 0; i < items; ++i) {
    const unsigned bits = hash(i);
    samples[i] =
        static_cast<T>((zipf ? hash(static_cast<unsigned>(std::exp2(log_bins * fraction{}(bits)))) : bits) % bins);
  }
  return samples;
}

template <class T>
void add_indices(case_list& cases, const std::string& type, int bins, const std::string& spread, bool has_peer = true) {
  const session& run = cases.run;
  cases.add("histogram/" + type + '/' + std::to_string(bins) + '/' + spread, [=, &run](const std::string& name) {
    auto made = make_samples<T>(spread, bins);
    std::vector<unsigned> expected(bins);
    for (const T sample : made) ++expected[sample];
    return [=, &run, host_samples = std::move(made)] {
      const co::buffer samples{host_samples};
      timed_case times{run, name, expected, bytes_of(samples)};
      times.ours(co::device::histogram, samples, times.out);
      if (has_peer) {
        times.cub([&](void* workspace, std::size_t& bytes) {
          return cub::DeviceHistogram::HistogramEven(workspace, bytes, samples.data(), times.out.data(), bins + 1, 0,
                                                     bins, items);
        });
      }
      times.record();
    };
  });
}

// With a range as wide as the number of bins, every edge is exact, so both libraries' rules give the same counts.
struct within_thousand {
  __host__ __device__ float operator()(unsigned bits) const {
    return static_cast<float>(bits % (1000 << 14)) * 0x1p-14F;
  }
};

struct any_byte {
  __host__ __device__ std::uint8_t operator()(unsigned bits) const { return static_cast<std::uint8_t>(bits); }
};

struct half_within_256 {
  __host__ __device__ __half operator()(unsigned bits) const { return __float2half_rz(256 * fraction{}(bits)); }
};

// The range is [0, bins), and CUB gets its ends as Levels.
template <class Level, class Make>
void add_even(case_list& cases, const std::string& type, int bins, Make make) {
  const session& run = cases.run;
  cases.add("histogram_even/" + type + '/' + std::to_string(bins) + "/uniform", [=, &run](const std::string& name) {
    const auto bin_of = [=](unsigned bits) { return static_cast<int>(static_cast<float>(make(bits))); };
    return [=, &run, expected = count_serially<unsigned>(items, bins, bin_of)] {
      const auto samples = hashed<decltype(make(0))>(items, make);
      const auto high = static_cast<float>(bins);
      timed_case times{run, name, expected, bytes_of(samples)};
      times.ours(co::device::histogram, samples, times.out, co::even{0.0F, high});
      times.cub([&](void* workspace, std::size_t& bytes) {
        return cub::DeviceHistogram::HistogramEven(workspace, bytes, samples.data(), times.out.data(), bins + 1,
                                                   static_cast<Level>(0.0F), static_cast<Level>(high), items);
      });
      times.record();
    };
  });
}

// The edges lie at random in [0, 1], as the samples do.
void add_edges(case_list& cases, int bins) {
  const session& run = cases.run;
  cases.add("histogram_edges/f32/" + std::to_string(bins) + "/uniform", [=, &run](const std::string& name) {
    std::vector host_edges{0.0F, 1.0F};
    for (int i = 1; i < bins; ++i) host_edges.push_back(fraction{}(hash(items + i)));
    std::ranges::sort(host_edges);
    const auto fractions = count_serially<unsigned>(items, 1 << 24, [](unsigned bits) { return bits >> 8; });
    std::vector<unsigned> expected(bins);
    for (unsigned value = 0; value < fractions.size(); ++value) {
      expected[std::ranges::upper_bound(host_edges, fraction{}(value << 8)) - host_edges.begin() - 1] +=
          fractions[value];
    }
    return [=, &run] {
      const auto samples = hashed<float>(items, fraction{});
      const co::buffer edges{host_edges};
      timed_case times{run, name, expected, bytes_of(samples, edges)};
      times.ours(co::device::histogram, samples, times.out, co::edges{edges});
      times.cub([&](void* workspace, std::size_t& bytes) {
        return cub::DeviceHistogram::HistogramRange(workspace, bytes, samples.data(), times.out.data(), bins + 1,
                                                    edges.data(), items);
      });
      times.record();
    };
  });
}

}  // namespace

void add_hard_histograms(case_list& cases) {
  // CUB keeps all bins for each of its blocks, which for the most bins is tens of gigabytes.
  for (const int bins : {1 << 18, 1 << 20, 1 << 24}) add_indices<int>(cases, "i32", bins, "uniform", bins <= 1 << 20);
  add_even<int>(cases, "u8", 256, any_byte{});
  add_even<__half>(cases, "f16", 256, half_within_256{});
  for (const int bins : {256, 4096, 200'000}) add_edges(cases, bins);
}

void add_histograms(case_list& cases) {
  for (const char* spread : {"uniform", "zipf", "constant"}) {
    add_indices<std::uint8_t>(cases, "u8", 256, spread);
    for (const int bins : {256, 16384, 65536, 1 << 20}) add_indices<int>(cases, "i32", bins, spread);
  }
  add_even<float>(cases, "f32", 1000, within_thousand{});
}

}  // namespace bench
