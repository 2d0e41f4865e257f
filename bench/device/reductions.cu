// Reduce, argmax, reproducible sums, and segments as fixed sizes, bounds and columns.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include "case.hpp"

namespace bench {

constexpr int large = 1 << 28;
constexpr small_number<float> numbers;

#if CUB_VERSION >= 300500
// Hands CUB memory that is already allocated, where its call takes no workspace.
struct allocated_beforehand {
  void* memory;

  void* allocate(cuda::stream_ref, std::size_t, std::size_t = 0) const { return memory; }
  void* allocate_sync(std::size_t, std::size_t = 0) const { return memory; }
  void deallocate(cuda::stream_ref, void*, std::size_t, std::size_t = 0) const noexcept {}
  void deallocate_sync(void*, std::size_t, std::size_t = 0) const noexcept {}
  bool operator==(const allocated_beforehand&) const = default;
};

static_assert(cuda::mr::resource<allocated_beforehand>);

cudaError_t cub_reproducible_sum(void* workspace, std::size_t& bytes, const float* values, float* out, int items) {
  bytes = std::size_t{1} << 24;
  if (workspace == nullptr) return cudaSuccess;
  namespace execution = cuda::std::execution;
  const auto same_bits_everywhere = cuda::execution::require(cuda::execution::determinism::gpu_to_gpu);
  using resource = execution::prop<cuda::mr::get_memory_resource_t, allocated_beforehand>;
  const resource memory{{}, {workspace}};
  return cub::DeviceReduce::Sum(values, out, items,
                                execution::env<decltype(same_bits_everywhere), resource>{same_bits_everywhere, memory});
}
#endif

void add_reduce(case_list& cases, int log_items, bool reproducible) {
  const session& run = cases.run;
  const int items = 1 << log_items;
  cases.add((reproducible ? "reduce_reproducible/f32/" : "reduce/f32/") + power_name(log_items),
            [=, &run](const std::string& name) {
              return [=, &run, expected = reduce_serially({0, items}, numbers, co::plus, 0.0F)] {
                const auto values = hashed<float>(items, numbers);
                timed_case times{run, name, expected, bytes_of(values)};
                if (reproducible) {
                  times.ours(co::device::reduce, values, times.out, co::plus, co::reproducible);
#if CUB_VERSION >= 300500
                  times.cub([&](void* workspace, std::size_t& bytes) {
                    return cub_reproducible_sum(workspace, bytes, values.data(), times.out.data(), items);
                  });
#endif
                } else {
                  times.ours(co::device::reduce, values, times.out, co::plus);
                  times.cub([&](void* workspace, std::size_t& bytes) {
                    return cub::DeviceReduce::Sum(workspace, bytes, values.data(), times.out.data(), items);
                  });
                }
                times.record();
              };
            });
}

void add_argmax(case_list& cases) {
  const session& run = cases.run;
  cases.add("argmax/f32/2^28", [&run](const std::string& name) {
    return [=, &run, expected = argmax_serially<long long>({0, large}, fraction{})] {
      const auto values = hashed<float>(large, fraction{});
      co::buffer<float> greatest(1);
      timed_case times{run, name, expected, bytes_of(values)};
      times.ours(co::device::argmax, values, times.out);
      times.cub([&](void* workspace, std::size_t& bytes) {
        return cub::DeviceReduce::ArgMax(workspace, bytes, values.data(), greatest.data(), times.out.data(), large);
      });
      times.record();
    };
  });
}

void add_segmented_argmax(case_list& cases, const std::string& shape) {
  const session& run = cases.run;
  cases.add("segmented_argmax/f32/2^28/" + shape, [=, &run](const std::string& name) {
    const auto host_offsets = make_offsets(shape, large, run.real_shapes);
    return [=, &run, expected = argmax_serially<int>(host_offsets, fraction{})] {
      const auto values = hashed<float>(large, fraction{});
      const co::buffer offsets{host_offsets};
      timed_case times{run, name, expected, bytes_of(values, offsets)};
      times.ours(co::device::segmented_argmax, values, offsets, times.out);

      co::buffer<cub::KeyValuePair<int, float>> pairs(expected.size());
      const auto count_from_start = [&] {
        std::vector<int> indices;
        for (const auto pair : pairs.to_host()) {
          const auto s = indices.size();
          indices.push_back(host_offsets[s] == host_offsets[s + 1] ? -1 : host_offsets[s] + pair.key);
        }
        times.out = co::buffer{indices};
      };
      times.cub(
          [&](void* workspace, std::size_t& bytes) {
            return cub::DeviceSegmentedReduce::ArgMax(workspace, bytes, values.data(), pairs.data(), pairs.size(),
                                                      offsets.data(), offsets.data() + 1);
          },
          count_from_start);
      times.record();
    };
  });
}

// measure(times, values, offsets) times a float sum over the rows that the shape gives.
template <class Measure>
void add_sum(case_list& cases, const std::string& case_name, const std::string& shape, int columns, int offsets_read,
             Measure measure) {
  const session& run = cases.run;
  cases.add(case_name, [=, &run](const std::string& name) {
    const auto host_offsets = make_offsets(shape, large / columns, run.real_shapes);
    return [=, &run, expected = reduce_serially(host_offsets, numbers, co::plus, 0.0F, columns)] {
      const auto values = hashed<float>(large / columns * columns, numbers);
      const co::buffer offsets{host_offsets};
      timed_case times{run, name, expected, bytes_of(values) + offsets_read * bytes_of(offsets)};
      measure(times, values, offsets);
      times.record();
    };
  });
}

struct times_size {
  int size;

  __host__ __device__ int operator()(int segment) const { return segment * size; }
};

void add_fixed_size(case_list& cases, int size) {
  const session& run = cases.run;
  cases.add("fixed_size_sum/f32/2^28/" + std::to_string(size), [=, &run](const std::string& name) {
    const int items = large / size * size;
    return [=, &run,
            expected = reduce_serially(make_offsets("each", items, {{"each", {size}}}), numbers, co::plus, 0.0F)] {
      const auto values = hashed<float>(items, numbers);
      timed_case times{run, name, expected, bytes_of(values)};
      times.ours(co::device::segmented_reduce, values, co::fixed_size{size}, times.out, co::plus);
      times.cub([&](void* workspace, std::size_t& bytes) {
#if CUB_VERSION >= 300100
        return cub::DeviceSegmentedReduce::Sum(workspace, bytes, values.data(), times.out.data(), items / size, size);
#else
        const auto offsets = thrust::make_transform_iterator(thrust::make_counting_iterator(0), times_size{size});
        return cub::DeviceSegmentedReduce::Sum(workspace, bytes, values.data(), times.out.data(), items / size, offsets, offsets + 1);
#endif
      });
      times.record();
    };
  });
}

void by_bounds(timed_case<float>& times, const co::buffer<float>& values, const co::buffer<int>& offsets) {
  const auto host_offsets = offsets.to_host();
  const co::buffer begins{std::vector(host_offsets.begin(), host_offsets.end() - 1)};
  const co::buffer ends{std::vector(host_offsets.begin() + 1, host_offsets.end())};
  times.ours(co::device::segmented_reduce, values, co::bounds{begins, ends}, times.out, co::plus);
  times.cub([&](void* workspace, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(workspace, bytes, values.data(), times.out.data(), begins.size(),
                                           begins.data(), ends.data());
  });
}

void add_reproducible_and_bounds(case_list& cases, const std::string& shape) {
  add_sum(cases, "segmented_sum_reproducible/f32/2^28/" + shape, shape, 1, 1,
          [](auto& times, const auto& values, const auto& offsets) {
            times.ours(co::device::segmented_reduce, values, offsets, times.out, co::plus, co::reproducible);
          });
  add_sum(cases, "bounds_sum/f32/2^28/" + shape, shape, 1, 2, by_bounds);
}

void add_hard_reductions(case_list& cases) {
  for (const auto& shape : telling_shapes(cases.run)) add_reproducible_and_bounds(cases, shape);
}

void add_reductions(case_list& cases) {
  for (const int log_items : {28, 24, 20, 12}) add_reduce(cases, log_items, false);
  add_reduce(cases, 28, true);
  add_argmax(cases);
  for (const int size : {3, 32, 1000}) add_fixed_size(cases, size);
  for (const auto& shape : telling_shapes(cases.run)) {
    add_segmented_argmax(cases, shape);
    add_reproducible_and_bounds(cases, shape);
    for (const int columns : {3, 64, 1024}) {
      add_sum(cases, "columns_sum/f32/2^28/" + shape + '/' + std::to_string(columns), shape, columns, 1,
              [columns](auto& times, const auto& values, const auto& offsets) {
                times.ours(co::device::segmented_reduce, values, offsets, times.out, co::plus, co::columns{columns});
              });
    }
  }
}

}  // namespace bench
