// Whole files, and folders that clean up after themselves.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>

namespace cohort::detail::capi {

namespace fs = std::filesystem;

// Empty if the file cannot be read.
inline std::string read_file(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream{path, std::ios::binary}.rdbuf();
  return bytes.str();
}

inline void write_file(const fs::path& path, std::string_view bytes) {
  fs::create_directories(path.parent_path());
  if (!(std::ofstream{path, std::ios::binary} << bytes << std::flush)) {
    throw fs::filesystem_error{"cannot write", path, {errno, std::generic_category()}};
  }
}

// A new folder that only its owner can enter.
class scratch_folder {
 public:
  explicit scratch_folder(const fs::path& parent = fs::temp_directory_path()) {
    std::string name = fs::absolute(parent) / "cohort-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw fs::filesystem_error{"cannot make a folder", parent, {errno, std::generic_category()}};
    }
    path_ = name;
  }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  fs::path operator/(std::string_view name) const { return path_ / name; }

 private:
  fs::path path_;
};

}  // namespace cohort::detail::capi
