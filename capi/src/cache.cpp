// An entry on disk is a checksum of 16 hexadecimal digits, and then CBOR that holds the whole key and the binary. One
// that is damaged, or has another key, is a miss. Entries appear by renaming, so none is ever seen half written.
#include "cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "failure.hpp"
#include "files.hpp"

namespace cohort::detail::capi {
namespace {

using nlohmann::json;

constexpr int entry_version = 2;
constexpr std::size_t digest_length = 16;

std::string digest(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes)); }

// CBOR's text must be UTF-8, so all that may not be is stored as bytes.
json as_bytes(std::string_view bytes) { return json::binary({bytes.begin(), bytes.end()}); }

std::optional<fs::path> cache_path() {
  for (const auto& [variable, below] :
       {std::pair{"COHORT_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "cohort/"}, {"HOME", ".cache/cohort/"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return fs::path{value} / below;
  }
  return {};
}

// The entries are code, so only this user and root may be able to write them.
bool is_trusted(const struct stat& file) {
  return (file.st_uid == geteuid() || file.st_uid == 0) && (file.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

// Nothing if the folder cannot be made, as in a read-only home.
std::optional<fs::path> trusted_folder() {
  auto path = cache_path();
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

std::optional<binary> read_entry(const fs::path& path, const std::string& key) {
  struct stat found{};
  if (stat(path.c_str(), &found) != 0 || !is_trusted(found)) return {};
  const std::string bytes = read_file(path);
  const auto body = std::string_view{bytes}.substr(std::min(digest_length, bytes.size()));
  if (!bytes.starts_with(digest(body))) return {};
  const json entry = json::from_cbor(body, true, false);
  if (!entry.is_object() || entry.value("key", json{}) != as_bytes(key)) return {};
  const auto& image = entry.at("image").get_binary();
  return binary{{image.begin(), image.end()}, entry.at("symbols")};
}

// Whoever may read the folder may read the entry.
void write_entry(const fs::path& path, const std::string& key, const binary& code) try {
  using enum fs::perms;
  std::string body;
  json::to_cbor({{"key", as_bytes(key)}, {"image", as_bytes(code.image)}, {"symbols", code.symbols}}, body);
  const fs::perms readers = fs::status(path.parent_path()).permissions() & (group_read | others_read);
  const scratch_folder folder{path.parent_path()};
  write_file(folder / "entry", digest(body) + body);
  fs::permissions(folder / "entry", owner_read | owner_write | readers);
  fs::rename(folder / "entry", path);
} catch (const fs::filesystem_error&) {  // NOLINT(bugprone-empty-catch): a full or read-only disk costs a compile
}

// Whether the operator may read a file that the key does not cover. Only a preprocessor could tell for sure, so the
// word in a comment counts too.
bool may_read_files(std::string text) {
  for (const embedded_header& header : embedded_headers) {
    const std::string line = fmt::format("#include <{}>", header.name);
    for (auto at = text.find(line); at != std::string::npos; at = text.find(line, at)) text.erase(at, line.size());
  }
  return std::ranges::any_of(std::array{"include", "import", "embed"},
                             [&](const char* word) { return text.find(word) != std::string::npos; });
}

binary binary_of(back_end& where, const program& source, const std::string& key) {
  if (may_read_files(source.operator_source)) return where.compile(source);
  const auto folder = trusted_folder();
  if (!folder) return where.compile(source);
  const fs::path path = *folder / digest(key);
  if (auto found = read_entry(path, key)) return std::move(*found);
  binary code = where.compile(source);
  write_entry(path, key, code);
  return code;
}

}  // namespace

const std::vector<kernel>& kernels_of(back_end& where, const program& source) {
  struct slot {
    std::mutex turn;
    std::vector<kernel> kernels;
  };
  static std::mutex guard;
  static auto& loaded = *new std::map<std::pair<back_end*, std::string>, slot>;

  std::string key;
  json::to_cbor({entry_version, embedded_headers_digest, as_bytes(where.toolchain(source)), as_bytes(source.source),
                 as_bytes(source.operator_source), as_bytes(source.lto_ir)},
                key);
  std::unique_lock all{guard};
  slot& own = loaded[{&where, key}];
  all.unlock();
  const std::scoped_lock lock{own.turn};
  if (own.kernels.empty()) own.kernels = where.load(binary_of(where, source, key), source.entries);
  return own.kernels;
}

}  // namespace cohort::detail::capi
