// Differences of neighbours, beside CUB's SubtractLeftCopy.
#include <cub/device/device_adjacent_difference.cuh>

#include "case.hpp"

namespace bench {
namespace {

template <class T>
void add_difference(case_list& cases, const std::string& type, int log_items, int columns = 1) {
  const session& run = cases.run;
  const int items = 1 << log_items;
  const std::string label = "adjacent_difference/" + type + '/' + power_name(log_items);
  cases.add(columns == 1 ? label : label + "/columns_" + std::to_string(columns), [=, &run](const std::string& name) {
    return [=, &run] {
      const auto values = hashed<T>(items / columns * columns, small_number<T>{});
      auto expected = values.to_host();
      for (int i = static_cast<int>(expected.size()) - 1; i >= columns; --i) expected[i] -= expected[i - columns];
      timed_case times{run, name, expected, bytes_of(values), copy_floor_us};
      if (columns > 1) {
        times.ours(co::device::adjacent_difference, values, times.out, co::columns{columns});
      } else {
        times.ours(co::device::adjacent_difference, values, times.out);
        times.cub([&](void* workspace, std::size_t& bytes) {
          return cub::DeviceAdjacentDifference::SubtractLeftCopy(workspace, bytes, values.data(), times.out.data(),
                                                                 items, cuda::std::minus<T>{});
        });
      }
      times.record();
    };
  });
}

}  // namespace

void add_differences(case_list& cases) {
  for (const int log_items : {28, 20}) add_difference<float>(cases, "f32", log_items);
  add_difference<double>(cases, "f64", 28);
  add_difference<unsigned char>(cases, "u8", 28);
  for (const int columns : {3, 1024}) add_difference<float>(cases, "f32", 28, columns);
}

}  // namespace bench
