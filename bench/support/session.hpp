// What every suite shares: choosing cases, timing, the memory floor, and the result files.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace bench {

using lengths = std::vector<long long>;

struct result {
  std::string name;
  double ours_us = 0;
  std::optional<double> floor_us;
  std::string peer{};
  std::optional<double> peer_us{};
};

struct session {
  std::string suite;
  std::string filter;                          // a regular expression that a case's name must contain
  std::map<std::string, lengths> real_shapes;  // segment lengths from the user's files, by name
  std::ostream* times = nullptr;
  std::ostream* resources = nullptr;

  [[nodiscard]] bool wants(const std::string& name) const;
  void record(const result& row) const;

  // Records a figure other than time, such as bytes of workspace or registers, beside what it is held against.
  void note(const std::string& name, const std::string& quantity, long long ours, const std::string& against,
            long long theirs) const;
};

// Throws unless a case's result is right.
void require(bool right, const std::string& name);

// The median time of the work that `launch` puts on the default stream, each run starting with a cold L2 cache.
double time_us(const std::function<void()>& launch);

// The time to move this many bytes at the speed of a plain read kernel, or of a device copy, measured in this process.
double read_floor_us(double bytes);
double copy_floor_us(double bytes);

// Each suite enters itself by a static object of this type, so a program has the suites that are linked into it.
struct suite {
  using runner = void (*)(const session&);

  suite(const char* name, runner run) noexcept;
  static std::map<std::string, runner>& all();
};

}  // namespace bench
