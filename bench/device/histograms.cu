// Histograms of 2^28 samples.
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
void add_indices(case_list& cases, const std::string& type, int bins, const std::string& spread) {
  const session& run = cases.run;
  cases.add("histogram/" + type + '/' + std::to_string(bins) + '/' + spread, [=, &run](const std::string& name) {
    auto made = make_samples<T>(spread, bins);
    std::vector<unsigned> expected(bins);
    for (const T sample : made) ++expected[sample];
    return [=, &run, host_samples = std::move(made)] {
      const co::buffer samples{host_samples};
      timed_case times{run, name, expected, bytes_of(samples)};
      times.ours(co::device::histogram, samples, times.out);
      times.cub([&](void* workspace, std::size_t& bytes) {
        return cub::DeviceHistogram::HistogramEven(workspace, bytes, samples.data(), times.out.data(), bins + 1, 0,
                                                   bins, items);
      });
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

void add_even(case_list& cases) {
  const session& run = cases.run;
  cases.add("histogram_even/f32/1000/uniform", [&run](const std::string& name) {
    const auto bin_of = [](unsigned bits) { return static_cast<int>(within_thousand{}(bits)); };
    return [=, &run, expected = count_serially<unsigned>(items, 1000, bin_of)] {
      const auto samples = hashed<float>(items, within_thousand{});
      timed_case times{run, name, expected, bytes_of(samples)};
      times.ours(co::device::histogram, samples, times.out, co::even{0.0F, 1000.0F});
      times.cub([&](void* workspace, std::size_t& bytes) {
        return cub::DeviceHistogram::HistogramEven(workspace, bytes, samples.data(), times.out.data(), 1001, 0.0F,
                                                   1000.0F, items);
      });
      times.record();
    };
  });
}

}  // namespace

void add_histograms(case_list& cases) {
  for (const char* spread : {"uniform", "zipf", "constant"}) {
    add_indices<std::uint8_t>(cases, "u8", 256, spread);
    for (const int bins : {256, 16384, 65536, 1 << 20}) add_indices<int>(cases, "i32", bins, spread);
  }
  add_even(cases);
}

}  // namespace bench
