// Launches a lambda in the simulator, and checks reports.
#pragma once

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cohort/sim/host.hpp>
#include <cstdlib>
#include <initializer_list>
#include <string>

namespace sim = cohort::detail::sim;

inline constexpr unsigned all_lanes = ~0U;

struct shape {
  dim3 grid = 1, block = 1, cluster = 1;
  std::size_t shared_bytes = 0;
  bool cooperative = false;
};

/// Returns the report, which is empty if all went well.
template <class Kernel>
[[nodiscard]] std::string launch(const shape& of, Kernel kernel, const void* address = nullptr) {
  const sim::launch_shape full{{of.grid.x, of.grid.y, of.grid.z},
                               {of.block.x, of.block.y, of.block.z},
                               {of.cluster.x, of.cluster.y, of.cluster.z},
                               of.shared_bytes,
                               of.cooperative};
  return sim::run(full, address, [](void* context) { (*static_cast<Kernel*>(context))(); }, &kernel);
}

/// Expects no report.
template <class Kernel>
void run(const shape& of, Kernel kernel) {
  EXPECT_EQ(launch(of, kernel), "");
}

inline void expect_report(const std::string& report, std::initializer_list<const char*> parts) {
  for (const char* part : parts) {
    EXPECT_NE(report.find(part), std::string::npos) << "no \"" << part << "\" in the report \"" << report << '"';
  }
}

/// For use in a kernel, where a failure then names the thread.
#define REQUIRE(...) ((__VA_ARGS__) ? void() : sim::fail("not true: " #__VA_ARGS__))

inline void cluster_sync() {
  sim::cluster_arrive();
  sim::cluster_wait();
}

inline void grid_sync() {
  sim::grid_arrive();
  sim::grid_wait();
}

class scoped_variable {
 public:
  scoped_variable(const char* name, const std::string& value) : name_{name} {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  scoped_variable(const scoped_variable&) = delete;
  scoped_variable& operator=(const scoped_variable&) = delete;
  ~scoped_variable() { setenv(name_, old_.c_str(), 1); }

 private:
  const char* name_;
  std::string old_;
};
