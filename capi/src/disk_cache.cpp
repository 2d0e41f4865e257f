// An entry is a checksum of 16 hexadecimal digits, and then CBOR that holds the whole key and the binary. One that is
// damaged, or has another key, is a miss. Entries appear by renaming, so none is ever seen half written. The time of
// an entry's last change stands for that of its last use, since many file systems keep no time of access.
#include "disk_cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <functional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "cbor.hpp"
#include "failure.hpp"

namespace cohort::detail::capi {
namespace {

constexpr std::size_t digest_length = 16;
constexpr std::uint32_t default_mebibytes = 1024;

std::string digest(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes)); }

bool is_digest(const std::string& name) {
  return name.size() == digest_length && name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::uintmax_t chosen_limit() {
  const std::string_view text = variable("COHORT_CACHE_MIB");
  std::uint32_t mebibytes = default_mebibytes;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), mebibytes);
  if (!text.empty() && (error != std::errc{} || end != text.data() + text.size())) {
    throw failure{COHORT_FAILED,
                  fmt::format("COHORT_CACHE_MIB is '{}', but must be a whole number of MiB below 2^32, such as {}",
                              text, default_mebibytes)};
  }
  return std::uintmax_t{mebibytes} << 20;
}

std::optional<fs::path> chosen_path() {
  for (const auto& [name, below] :
       {std::pair{"COHORT_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "cohort/"}, {"HOME", ".cache/cohort/"}}) {
    if (const std::string_view value = variable(name); !value.empty()) return fs::path{value} / below;
  }
  return {};
}

// The entries are code, so only this user and root may be able to write them.
bool is_trusted(const struct stat& file) {
  return (file.st_uid == geteuid() || file.st_uid == 0) && (file.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::optional<fs::path> trusted_folder() {
  auto path = chosen_path();
  if (!path) return {};
  std::error_code ignored;
  fs::create_directories(path->parent_path().parent_path(), ignored);
  mkdir(path->c_str(), S_IRWXU);
  struct stat found{};
  if (stat(path->c_str(), &found) != 0) return {};
  if (!is_trusted(found)) {
    throw failure{COHORT_FAILED,
                  fmt::format("other users can write to the cache folder {}. Make it yours or root's, with mode 700 "
                              "or 755, or name another in the variable COHORT_CACHE_DIR.",
                              path->string())};
  }
  return path;
}

// Whoever may read the folder may read the entry.
void put_in_place(const fs::path& path, std::string_view bytes) {
  using enum fs::perms;
  const fs::perms readers = fs::status(path.parent_path()).permissions() & (group_read | others_read);
  const scratch_folder folder{path.parent_path()};
  write_file(folder / "entry", bytes);
  fs::permissions(folder / "entry", owner_read | owner_write | readers);
  fs::rename(folder / "entry", path);
}

struct stored_entry {
  fs::file_time_type last_use;
  std::uintmax_t bytes;
  fs::path path;
};

// Files with other names are not the cache's. Another process may remove an entry at any time.
std::vector<stored_entry> entries_in(const fs::path& folder) {
  std::vector<stored_entry> entries;
  for (const fs::directory_entry& file : fs::directory_iterator{folder}) {
    if (!is_digest(file.path().filename())) continue;
    std::error_code no_time, no_size;
    stored_entry found{file.last_write_time(no_time), file.file_size(no_size), file.path()};
    if (!no_time && !no_size) entries.push_back(std::move(found));
  }
  return entries;
}

// Removes the entries that have gone unused for longest.
void trim(const fs::path& folder, std::uintmax_t most_bytes) {
  std::vector<stored_entry> entries = entries_in(folder);
  std::ranges::sort(entries, std::greater{}, &stored_entry::last_use);
  std::error_code ignored;
  for (std::uintmax_t bytes = 0; const stored_entry& each : entries) {
    bytes += each.bytes;
    if (bytes > most_bytes) fs::remove(each.path, ignored);
  }
}

}  // namespace

disk_cache::disk_cache() : most_bytes_(chosen_limit()), folder_(trusted_folder()) {}

std::optional<binary> disk_cache::read(const std::string& key) const {
  if (!folder_) return {};
  const fs::path path = *folder_ / digest(key);
  struct stat found{};
  if (stat(path.c_str(), &found) != 0 || !is_trusted(found)) return {};
  const std::string bytes = read_file(path);
  const auto body = std::string_view{bytes}.substr(std::min(digest_length, bytes.size()));
  if (!bytes.starts_with(digest(body))) return {};
  const json entry = json::from_cbor(body, true, false);
  if (!entry.is_object() || entry.value("key", json{}) != as_bytes(key)) return {};

  std::error_code read_only;
  fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
  const auto& image = entry.at("image").get_binary();
  return binary{{image.begin(), image.end()}, entry.at("symbols")};
}

std::optional<std::string> disk_cache::write(const std::string& key, const binary& code) const try {
  if (!folder_) return "its folder cannot be made. Name another in the variable COHORT_CACHE_DIR.";
  std::string body;
  json::to_cbor({{"key", as_bytes(key)}, {"image", as_bytes(code.image)}, {"symbols", code.symbols}}, body);
  const std::size_t bytes = digest_length + body.size();
  if (bytes > most_bytes_) return fmt::format("an entry of {} bytes is more than COHORT_CACHE_MIB allows", bytes);
  trim(*folder_, most_bytes_ - bytes);
  put_in_place(*folder_ / digest(key), digest(body) + body);
  return {};
} catch (const fs::filesystem_error& cause) {
  return cause.what();
}

}  // namespace cohort::detail::capi
