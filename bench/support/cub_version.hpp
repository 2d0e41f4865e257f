#pragma once

#include <string>

#include <cub/version.cuh>

namespace bench {

inline std::string cub_name() {
  return "cub-" + std::to_string(CUB_MAJOR_VERSION) + '.' + std::to_string(CUB_MINOR_VERSION) + '.' +
         std::to_string(CUB_SUBMINOR_VERSION);
}

}  // namespace bench
