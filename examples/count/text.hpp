// A file's bytes in device memory.
#pragma once

#include <cerrno>
#include <fstream>
#include <iterator>
#include <string>
#include <system_error>
#include <vector>

#include <cohort/cohort.hpp>

namespace counting {

namespace co = cohort;

using text = co::buffer<unsigned char>;

inline std::vector<unsigned char> read_file(const char* path) try {
  std::ifstream in;
  in.exceptions(std::ios::failbit);
  in.open(path, std::ios::binary);
  return {std::istreambuf_iterator<char>{in}, {}};
} catch (const std::ios::failure&) {
  throw std::system_error{errno, std::generic_category(), std::string{"cannot read "} + path};
}

}  // namespace counting
