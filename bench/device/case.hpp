// One case of a device-wide algorithm: times both libraries with workspace allocated beforehand, and checks each.
#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <string>
#include <utility>
#include <vector>

#include <cohort/cohort.hpp>

#include "support/cub_version.hpp"
#include "support/cuda_check.hpp"
#include "support/data.hpp"
#include "support/serial.hpp"
#include "support/session.hpp"
#include "support/shapes.hpp"

namespace co = cohort;

namespace bench {

// A case's serial loop runs on the host, and then hands over the work for the GPU.
using gpu_work = std::function<void()>;

// Runs the serial loops of several cases at once, and only then times those cases, on an otherwise idle host.
class case_list {
 public:
  explicit case_list(const session& chosen) : run(chosen) {}

  void add(const std::string& name, std::function<gpu_work(std::string)> prepare) {
    if (run.wants(name)) pending_.push_back(std::async(std::launch::async, std::move(prepare), name));
    if (pending_.size() == 8) finish();
  }

  void finish() {
    for (const auto& each : pending_) each.wait();
    for (auto& each : std::exchange(pending_, {})) each.get()();
  }

  const session& run;

 private:
  std::vector<std::future<gpu_work>> pending_;
};

inline std::string power_name(int log_items) { return "2^" + std::to_string(log_items); }

template <class Out>
class timed_case {
 public:
  // The floor moves the input and the output once, at the speed of a read or of a copy.
  timed_case(const session& run, const std::string& name, const std::vector<Out>& expected, std::size_t input_bytes,
             double (*floor_us)(double) = read_floor_us)
      : out(expected.size()),
        run_(run),
        expected_(expected),
        input_bytes_(input_bytes),
        row_{.name = name, .floor_us = floor_us(static_cast<double>(input_bytes + expected.size() * sizeof(Out)))} {}

  template <class Algorithm, class... Arguments>
    requires(sizeof...(Arguments) > 0)
  void ours(Algorithm algorithm, Arguments&&... arguments) {
    co::buffer<char> memory(co::device::required_workspace(algorithm, arguments...));
    run_.note(row_.name, "workspace_bytes", static_cast<long long>(memory.size()), "1% of the input + 64 KiB",
              static_cast<long long>(input_bytes_ / 100 + 65536));
    ours([&] { algorithm(arguments..., co::workspace{memory.data(), memory.size()}); });
  }

  void ours(const std::function<void()>& call) {
    poison();
    row_.ours_us = time_us(call);
    require(same_bits(out, expected_), row_.name);
  }

  // `call(workspace, bytes)` follows CUB's convention: with a null workspace it only sets the size. `collect` brings
  // results of another form to `out`, and is not timed.
  void cub(const std::function<cudaError_t(void*, std::size_t&)>& call, const std::function<void()>& collect = [] {}) {
    std::size_t bytes = 0;
    check(call(nullptr, bytes));
    co::buffer<char> memory(bytes + 1);
    poison();
    row_.peer = cub_name();
    row_.peer_us = time_us([&] { check(call(memory.data(), bytes)); });
    collect();
    require(same_bits(out, expected_), row_.name + " with CUB");
  }

  void set_floor(double us) { row_.floor_us = us; }
  void record() const { run_.record(row_); }

  co::buffer<Out> out;

 private:
  void poison() { check(cudaMemset(out.data(), 0xcd, out.size() * sizeof(Out))); }

  const session& run_;
  co::buffer<Out> expected_;
  std::size_t input_bytes_;
  result row_;
};

template <class... Buffers>
std::size_t bytes_of(const Buffers&... buffers) {
  return (... + (buffers.size() * sizeof(typename Buffers::value_type)));
}

// A shape of long segments, and the user's own.
inline std::vector<std::string> telling_shapes(const session& run) {
  std::vector<std::string> shapes{"uniform_4096"};
  for (const auto& real : run.real_shapes) shapes.push_back(real.first);
  return shapes;
}

void add_reductions(case_list& cases);
void add_scans(case_list& cases);
void add_histograms(case_list& cases);
void add_differences(case_list& cases);
void add_compactions(case_list& cases);

// The cases of the `edges` suite.
void add_small_segments(case_list& cases);
void add_small_scans(case_list& cases);
void add_bounds_scans(case_list& cases);
void add_hard_reductions(case_list& cases);
void add_hard_histograms(case_list& cases);

}  // namespace bench
