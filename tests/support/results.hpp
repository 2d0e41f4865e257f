// Runs a kernel that writes its results through its first parameter.
#pragma once

#include <cstddef>
#include <vector>

#include <cohort/coop.hpp>
#include <cohort/host/buffer.hpp>
#include <cohort/host/launch.hpp>

namespace support {

template <class T, class... Parameters, class... Arguments>
std::vector<T> results(std::size_t count, const cohort::launch_config& config, void (*kernel)(T*, Parameters...),
                       Arguments... arguments) {
  cohort::buffer<T> out(count);
  cohort::launch(config, kernel, out.data(), arguments...);
  return out.to_host();
}

}  // namespace support
