#include "cache.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "cbor.hpp"
#include "disk_cache.hpp"
#include "failure.hpp"

namespace cohort::detail::capi {
namespace {

constexpr int entry_version = 2;

std::string key_for(compiler& tool, const program& source) {
  std::string key;
  json::to_cbor({entry_version, embedded_headers_digest, as_bytes(tool.toolchain(source)), as_bytes(source.source),
                 as_bytes(source.operator_source), as_bytes(source.lto_ir)},
                key);
  return key;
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

// Threads that want the same program take turns, so that only the first compiles it.
struct slot {
  std::mutex turn;
  std::map<back_end*, std::vector<kernel>> loaded;
};

slot& slot_for(const std::string& key) {
  static std::mutex guard;
  static auto& slots = *new std::map<std::string, slot>;
  const std::scoped_lock lock{guard};
  return slots[key];
}

binary binary_of(compiler& tool, const program& source, const std::string& key) {
  if (may_read_files(source.operator_source)) return tool.compile(source);
  const disk_cache disk;
  if (auto found = disk.read(key)) return std::move(*found);
  binary code = tool.compile(source);
  std::ignore = disk.write(key, code);  // A full or read-only disk only costs the next process a compile.
  return code;
}

}  // namespace

const std::vector<kernel>& kernels_of(back_end& where, const program& source) {
  const std::string key = key_for(where, source);
  slot& own = slot_for(key);
  const std::scoped_lock lock{own.turn};
  std::vector<kernel>& kernels = own.loaded[&where];
  if (kernels.empty()) kernels = where.load(binary_of(where, source, key), source.entries);
  return kernels;
}

void keep_on_disk(compiler& tool, const program& source) {
  if (may_read_files(source.operator_source)) {
    throw failure{COHORT_BAD_ARGUMENT,
                  "cannot fill the cache: an operator's source holds the word include, import or embed, so it may read "
                  "a file that the cache's key does not cover"};
  }
  const std::string key = key_for(tool, source);
  const std::scoped_lock lock{slot_for(key).turn};
  const disk_cache disk;
  if (disk.read(key)) return;
  if (const auto cause = disk.write(key, tool.compile(source))) {
    throw failure{COHORT_FAILED, "cannot fill the cache: " + *cause};
  }
}

}  // namespace cohort::detail::capi
