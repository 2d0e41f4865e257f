// Inclusive sums, plain and segmented.
#include <cub/device/device_scan.cuh>

#include "case.hpp"

#if CUB_VERSION >= 300500
#include <cub/device/device_segmented_scan.cuh>
#endif

namespace bench {
namespace {

template <class T>
void add_scan(case_list& cases, const std::string& type, int log_items) {
  const session& run = cases.run;
  const int items = 1 << log_items;
  cases.add("scan/" + type + '/' + power_name(log_items), [=, &run](const std::string& name) {
    return [=, &run, expected = scan_serially<T>({0, items}, small_number<T>{}, co::plus)] {
      const auto values = hashed<T>(items, small_number<T>{});
      timed_case times{run, name, expected, bytes_of(values), copy_floor_us};
      times.ours(co::device::inclusive_scan, values, times.out, co::plus);
      times.cub([&](void* workspace, std::size_t& bytes) {
        return cub::DeviceScan::InclusiveSum(workspace, bytes, values.data(), times.out.data(), items);
      });
      times.record();
    };
  });
}

void add_segmented_scan(case_list& cases, const std::string& shape, bool by_bounds = false) {
  const session& run = cases.run;
  cases.add((by_bounds ? "bounds_scan/f32/2^28/" : "segmented_scan/f32/2^28/") + shape, [=, &run](
                                                                                            const std::string& name) {
    const auto host_offsets = make_offsets(shape, 1 << 28, run.real_shapes);
    return [=, &run, expected = scan_serially<float>(host_offsets, small_number<float>{}, co::plus)] {
      const auto values = hashed<float>(expected.size(), small_number<float>{});
      const co::buffer offsets{host_offsets};
      const co::buffer ends{std::vector(host_offsets.begin() + 1, host_offsets.end())};
      timed_case times{run, name, expected, bytes_of(values, offsets) + (by_bounds ? bytes_of(ends) : 0),
                       copy_floor_us};
      if (by_bounds) {
        times.ours(co::device::segmented_inclusive_scan, values,
                   co::bounds{co::view{offsets.data(), ends.size()}, ends}, times.out, co::plus);
      } else {
        times.ours(co::device::segmented_inclusive_scan, values, offsets, times.out, co::plus);
      }
#if CUB_VERSION >= 300500
      times.cub([&](void* workspace, std::size_t& bytes) {
        return cub::DeviceSegmentedScan::InclusiveSegmentedSum(workspace, bytes, values.data(), times.out.data(),
                                                               offsets.data(), offsets.data() + 1, offsets.size() - 1);
      });
#endif
      times.record();
    };
  });
}

}  // namespace

void add_small_scans(case_list& cases) {
  for (const int log_items : {14, 15, 16, 17, 18, 19, 21, 22, 23}) add_scan<float>(cases, "f32", log_items);
}

void add_bounds_scans(case_list& cases) {
  for (const char* shape : {"uniform_64", "uniform_4096"}) add_segmented_scan(cases, shape, true);
}

void add_scans(case_list& cases) {
  add_scan<int>(cases, "i32", 28);
  add_scan<double>(cases, "f64", 28);
  for (const int log_items : {28, 24, 20, 12}) add_scan<float>(cases, "f32", log_items);
  for (const auto& shape : telling_shapes(cases.run)) add_segmented_scan(cases, shape);
}

}  // namespace bench
