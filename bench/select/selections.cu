// select and partition, beside CUB's DeviceSelect and DevicePartition.
#include <algorithm>
#include <cstdint>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_select.cuh>
#include <limits>
#include <utility>

#include "cases.hpp"

namespace bench {
namespace {

template <class T>
struct uniform {
  __host__ __device__ T operator()(unsigned bits) const { return static_cast<T>(bits * 0x100000001ULL); }
};

template <class T>
struct below {
  T bound;
  __host__ __device__ bool operator()(T x) const { return x < bound; }
};

template <class T>
struct flag_if {
  below<T> keep;
  __host__ __device__ bool operator()(unsigned bits) const { return keep(uniform<T>{}(bits)); }
};

template <class T>
__global__ void reverse_items(T* items, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count / 2) cuda::std::swap(items[i], items[count - 1 - i]);
}

enum class form { predicate, flags, partition };

template <class T, form Form>
void add_selection(case_list& cases, const std::string& type, int log_items, int percent) {
  const session& run = cases.run;
  const int items = 1 << log_items;
  const below<T> keep{static_cast<T>((std::numeric_limits<T>::max() + 1.0) * percent / 100)};
  const std::string call = Form == form::partition ? "partition/"
                           : Form == form::flags   ? "select_by_flags/"
                                                   : "select/";
  const std::string label = call + type + '/' + power_name(log_items) + '/' + std::to_string(percent) + "_percent";
  cases.add(label, [=, &run](const std::string& name) {
    std::vector<T> expected, others;
    for (int i = 0; i < items; ++i) {
      const T item = uniform<T>{}(hash(i));
      if (keep(item) || Form == form::partition) (keep(item) ? expected : others).push_back(item);
    }
    const auto kept = static_cast<int>(expected.size());
    expected.insert(expected.end(), others.begin(), others.end());
    return [=, &run, expected = std::move(expected)] {
      const auto values = hashed<T>(items, uniform<T>{});
      const auto flags = hashed<bool>(Form == form::flags ? items : 0, flag_if<T>{keep});
      co::buffer<int> count(1);
      timed_case times{run, name, expected, bytes_of(values, flags)};
      times.set_floor(floor_for(bytes_of(values, flags), bytes_of(times.out)));
      T* out = times.out.data();
      if constexpr (Form == form::predicate) times.ours(co::device::select, values, keep, times.out, count);
      if constexpr (Form == form::flags) times.ours(co::device::select, values, flags, times.out, count);
      if constexpr (Form == form::partition) times.ours(co::device::partition, values, keep, times.out, count);
      require(count.to_host()[0] == kept, name);
      times.cub(
          [&](void* workspace, std::size_t& bytes) {
            if constexpr (Form == form::predicate) {
              return cub::DeviceSelect::If(workspace, bytes, values.data(), out, count.data(), items, keep);
            } else if constexpr (Form == form::flags) {
              return cub::DeviceSelect::Flagged(workspace, bytes, values.data(), flags.data(), out, count.data(),
                                                items);
            } else {
              return cub::DevicePartition::If(workspace, bytes, values.data(), out, count.data(), items, keep);
            }
          },
          [&] {
            if (Form == form::partition)
              co::launch({.grid = items / 512 + 1, .block = 256}, reverse_items<T>, out + kept, items - kept);
          });
      times.record();
    };
  });
}

}  // namespace

void add_selections(case_list& cases) {
  for (const int percent : {1, 10, 50, 99}) add_selection<unsigned, form::predicate>(cases, "u32", 28, percent);
  for (const int log_items : {24, 20, 16, 12}) add_selection<unsigned, form::predicate>(cases, "u32", log_items, 50);
  add_selection<std::uint8_t, form::predicate>(cases, "u8", 28, 50);
  add_selection<std::uint16_t, form::predicate>(cases, "u16", 28, 50);
  add_selection<std::uint64_t, form::predicate>(cases, "u64", 27, 50);
  for (const int percent : {1, 50}) add_selection<unsigned, form::flags>(cases, "u32", 28, percent);
  for (const int log_items : {28, 20}) add_selection<unsigned, form::partition>(cases, "u32", log_items, 50);
}

}  // namespace bench
