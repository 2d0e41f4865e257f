// The calls on runs of equal keys, beside CUB's. A shape gives the runs' lengths.
#include <algorithm>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <functional>
#include <utility>

#include "cases.hpp"

namespace bench {
namespace {

// An odd factor gives each run a key of its own.
struct keyed_runs {
  std::vector<int> offsets;
  std::vector<unsigned> keys, firsts;

  explicit keyed_runs(std::vector<int> given) : offsets(std::move(given)), keys(offsets.back()) {
    offsets.erase(std::ranges::unique(offsets).begin(), offsets.end());
    for (std::size_t run = 0; run + 1 < offsets.size(); ++run) {
      firsts.push_back(static_cast<unsigned>(run) * 0x9e3779b1U);
      std::fill(keys.begin() + offsets[run], keys.begin() + offsets[run + 1], firsts.back());
    }
  }
};

// The arrays that the calls share. Both libraries must give the runs' keys and their number.
struct run_arrays {
  co::buffer<unsigned> keys, expected, firsts;
  co::buffer<int> count;

  explicit run_arrays(const keyed_runs& runs)
      : keys(runs.keys), expected(runs.firsts), firsts(expected.size()), count(1) {}

  void require_right(const std::string& name) {
    require(same_bits(firsts, expected) && std::cmp_equal(count.to_host()[0], expected.size()), name);
    check(cudaMemset(firsts.data(), 0xcd, bytes_of(firsts)));
    check(cudaMemset(count.data(), 0xcd, bytes_of(count)));
  }
};

// prepare(runs, name) runs the serial loop, and gives the work for the GPU, which takes the arrays.
template <class Prepare>
void add_case(case_list& cases, const std::string& call, int log_items, const std::string& shape, Prepare prepare) {
  const session& run = cases.run;
  cases.add(call + '/' + power_name(log_items) + '/' + shape, [=, &run](const std::string& name) {
    keyed_runs runs{make_offsets(shape, 1 << log_items, run.real_shapes)};
    auto work = prepare(run, runs, name);
    return [runs = std::move(runs), work = std::move(work)] { work(run_arrays{runs}); };
  });
}

int size_of(const run_arrays& all) { return static_cast<int>(all.keys.size()); }

auto unique_case(const session& run, const keyed_runs& runs, const std::string& name) {
  return [&run, name, expected = runs.firsts](run_arrays all) {
    timed_case times{run, name, expected, bytes_of(all.keys)};
    times.set_floor(floor_for(bytes_of(all.keys), bytes_of(times.out)));
    times.ours(co::device::unique, all.keys, times.out, all.count);
    require(std::cmp_equal(all.count.to_host()[0], expected.size()), name);
    times.cub([&](void* workspace, std::size_t& bytes) {
      return cub::DeviceSelect::Unique(workspace, bytes, all.keys.data(), times.out.data(), all.count.data(),
                                       size_of(all));
    });
    times.record();
  };
}

auto lengths_case(const session& run, const keyed_runs& runs, const std::string& name) {
  std::vector<int> lengths;
  for (std::size_t i = 0; i < runs.firsts.size(); ++i) lengths.push_back(runs.offsets[i + 1] - runs.offsets[i]);
  return [&run, name, lengths = std::move(lengths)](run_arrays all) {
    timed_case times{run, name, lengths, bytes_of(all.keys)};
    times.set_floor(floor_for(bytes_of(all.keys), bytes_of(all.firsts, times.out)));
    times.ours(co::device::run_length_encode, all.keys, all.firsts, times.out, all.count);
    all.require_right(name);
    times.cub([&](void* workspace, std::size_t& bytes) {
      return cub::DeviceRunLengthEncode::Encode(workspace, bytes, all.keys.data(), all.firsts.data(), times.out.data(),
                                                all.count.data(), size_of(all));
    });
    all.require_right(name + " with CUB");
    times.record();
  };
}

auto sums_case(const session& run, const keyed_runs& runs, const std::string& name) {
  return [&run, name, sums = reduce_serially(runs.offsets, small_number<float>{}, std::plus{}, 0.F)](run_arrays all) {
    const auto values = hashed<float>(all.keys.size(), small_number<float>{});
    timed_case times{run, name, sums, bytes_of(all.keys, values)};
    times.set_floor(floor_for(bytes_of(all.keys, values), bytes_of(all.firsts, times.out)));
    times.ours(co::device::reduce_by_key, all.keys, values, all.firsts, times.out, all.count, co::plus);
    all.require_right(name);
    times.cub([&](void* workspace, std::size_t& bytes) {
      return cub::DeviceReduce::ReduceByKey(workspace, bytes, all.keys.data(), all.firsts.data(), values.data(),
                                            times.out.data(), all.count.data(), cuda::std::plus{}, size_of(all));
    });
    all.require_right(name + " with CUB");
    times.record();
  };
}

auto scan_case(const session& run, const keyed_runs& runs, const std::string& name) {
  return [&run, name, sums = scan_serially<float>(runs.offsets, small_number<float>{}, std::plus{})](run_arrays all) {
    const auto values = hashed<float>(all.keys.size(), small_number<float>{});
    timed_case times{run, name, sums, bytes_of(all.keys, values), copy_floor_us};
    times.ours(co::device::segmented_inclusive_scan, values, co::runs{all.keys}, times.out, co::plus);
    times.cub([&](void* workspace, std::size_t& bytes) {
      return cub::DeviceScan::InclusiveSumByKey(workspace, bytes, all.keys.data(), values.data(), times.out.data(),
                                                size_of(all));
    });
    times.record();
  };
}

}  // namespace

void add_runs(case_list& cases) {
  for (const char* shape : {"fixed_1", "uniform_32"}) add_case(cases, "unique/u32", 28, shape, unique_case);
  for (const char* shape : {"fixed_1", "uniform_32", "uniform_4096"})
    add_case(cases, "run_length_encode/u32", 28, shape, lengths_case);
  for (const char* shape : {"fixed_1", "one_segment"}) add_case(cases, "reduce_by_key/f32", 28, shape, sums_case);
  add_case(cases, "scan_by_key/f32", 28, "one_segment", scan_case);
  for (const auto& real : cases.run.real_shapes) {
    add_case(cases, "reduce_by_key/f32", 28, real.first, sums_case);
    add_case(cases, "scan_by_key/f32", 28, real.first, scan_case);
  }
  for (const int log_items : {24, 20, 16}) {
    add_case(cases, "unique/u32", log_items, "uniform_32", unique_case);
    add_case(cases, "run_length_encode/u32", log_items, "uniform_32", lengths_case);
    add_case(cases, "reduce_by_key/f32", log_items, "uniform_32", sums_case);
    add_case(cases, "scan_by_key/f32", log_items, "uniform_32", scan_case);
  }
}

}  // namespace bench
