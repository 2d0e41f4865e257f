// For tests of the GPU's back end, with the real NVRTC and nvJitLink and a mock driver. No kernel runs, so no result is
// checked.
#pragma once

#include <nvrtc.h>

#include <algorithm>
#include <string>
#include <vector>

#include "mock_driver.hpp"
#include "plans.hpp"

class Driver : public testing::Test {
 protected:
  void SetUp() override { driver = {}; }

  void TearDown() override {
    EXPECT_EQ(driver.pushed_contexts, 0);
    EXPECT_TRUE(driver.allocations.empty());
    EXPECT_FALSE(driver.freed_while_busy);
    EXPECT_FALSE(driver.capture_is_ruined);
    EXPECT_EQ(driver.capture_mode, 0);
  }

  // Enough segments of 16 items to need every kernel.
  cohort_arguments call_for(const cohort_description& description) {
    const std::size_t columns = std::max(description.columns, std::size_t{1});
    const bool is_scan = description.algorithm == COHORT_INCLUSIVE_SCAN;
    const std::size_t items = values.size() / columns / 16 * 16 * columns;
    const std::size_t segments = description.segments == COHORT_NO_SEGMENTS ? 1 : items / columns / 16;
    cohort_arguments call{.values = {values.data(), items}, .out = {out.data(), is_scan ? items : segments * columns}};
    if (description.segments == COHORT_OFFSETS) call.offsets = {offsets.data(), segments + 1};
    if (description.segments == COHORT_BOUNDS) call.offsets = call.ends = {offsets.data(), segments};
    if (description.segments == COHORT_FIXED_SIZE) call.segment_size = 16;
    if (description.algorithm == COHORT_HISTOGRAM) call.out.count = 40'000;
    call.stream = this;
    return call;
  }

  cohort_call call_of_sums() {
    const cohort_arguments arrays = call_for(segment_sums);
    return {.inputs = {arrays.values, arrays.offsets}, .outputs = {arrays.out}, .stream = this};
  }

  void expect_launches(const cohort_description& description) {
    const auto call = call_for(description);
    driver.launches.clear();
    must(cohort_run(build(description).get(), &call));
    EXPECT_FALSE(driver.launches.empty());
    for (const mock::launch& launch : driver.launches) EXPECT_EQ(launch.stream, this) << launch.kernel;
    EXPECT_EQ(driver.waits, 0);
  }

  void expect_code_for(int arch, bool is_ptx) {
    for (const mock::launch& launch : driver.launches) {
      EXPECT_EQ(launch.arch, arch) << launch.kernel;
      EXPECT_EQ(launch.is_ptx, is_ptx) << launch.kernel;
    }
  }

  mock::state& driver = mock::driver();
  std::vector<double> values = std::vector<double>(1 << 20), out = values, offsets = values;
  std::vector<char> allocated;
};

inline std::string lto_ir_of(const char* source, int arch) {
  const std::string target = "-arch=sm_" + std::to_string(arch);
  nvrtcProgram program = nullptr;
  const char* options[]{target.c_str(), "-dlto", "-rdc=true"};
  std::size_t size = 0;
  nvrtcCreateProgram(&program, source, "operator.cu", 0, nullptr, nullptr);
  EXPECT_EQ(nvrtcCompileProgram(program, std::size(options), options), NVRTC_SUCCESS);
  nvrtcGetLTOIRSize(program, &size);
  std::string code(size, '\0');
  nvrtcGetLTOIR(program, code.data());
  nvrtcDestroyProgram(&program);
  return code;
}

// The mock reads no array, so these only lie apart.
inline cohort_output far_array(std::size_t number, std::size_t count) {
  return {reinterpret_cast<void*>((number + 1) << 50), count};  // NOLINT(performance-no-int-to-ptr)
}

// Gives the launches of a call whose inputs and outputs have these sizes.
inline std::vector<mock::launch> launches_of(const plan_pointer& plan, const std::vector<std::size_t>& inputs,
                                             const std::vector<std::size_t>& outputs, cohort_call call = {}) {
  for (std::size_t i = 0; i < inputs.size(); ++i) call.inputs[i] = {far_array(i, 0).data, inputs[i]};
  for (std::size_t i = 0; i < outputs.size(); ++i) call.outputs[i] = far_array(COHORT_MOST_OPERANDS + i, outputs[i]);
  mock::driver().launches.clear();
  must(cohort_launch(plan.get(), &call));
  EXPECT_EQ(mock::driver().waits, 0);
  return mock::driver().launches;
}

inline constexpr std::size_t many = 1 << 24;
