// libcohort's readers of tuning files and cache entries. stress/rounds.hpp says how to run these for longer.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include <cohort/host/error.hpp>
#include <cohort/tuning/segmented_reduce.hpp>

#include "fuzz/mutate.hpp"
#include "src/cache.hpp"
#include "src/files.hpp"
#include "src/policies.hpp"
#include "stress/rounds.hpp"

namespace capi = cohort::detail::capi;

const std::vector<capi::embedded_header> capi::embedded_headers;
const char* const capi::embedded_headers_digest = "none";

namespace {

std::string selector_from(const std::string& tuning) {
  return capi::selector_source(capi::policy_info_of<cohort::segmented_reduce_policy>(), "segmented_reduce",
                               tuning.c_str(), {});
}

// The words of some source, with "n" in place of each number that an int holds.
std::set<std::string> outline(std::string source) {
  std::ranges::replace(source, ';', ' ');
  std::set<std::string> words;
  std::istringstream in{source};
  for (std::string word; in >> word;) {
    std::istringstream digits{word};
    int number = 0;
    words.insert(digits >> number && digits.eof() && number >= 0 ? "n" : word == "true" ? "false" : word);
  }
  return words;
}

TEST(TuningFiles, GiveOnlyNumbersToTheSelectorOrAreRefused) {
  // The trials are most of the file, and are not read.
  const std::string stored = capi::read_file(TESTS_FOLDER "/tuning/version_1.json");
  const std::string clean = stored.substr(0, stored.rfind(",\n \"shapes\"")) + "\n}\n";
  const std::string expected = selector_from(stored);
  stress::play_rounds(500, [&](fuzz::random& source, std::uint32_t /*round*/) {
    EXPECT_EQ(selector_from(fuzz::resaved(source, clean)), expected);
    try {
      // A file may lack members.
      const std::string selector = selector_from(fuzz::mutated(source, clean));
      EXPECT_TRUE(std::ranges::includes(outline(expected), outline(selector))) << selector;
    } catch (const cohort::error& refusal) {
      const std::string message = refusal.what();
      EXPECT_TRUE(message.starts_with("cohort: the tuning file: ")) << message;
      EXPECT_TRUE(message.size() < 400 && std::ranges::all_of(message, [](char c) { return c >= ' ' && c <= '~'; }))
          << "not one short line of plain text: " << message.substr(0, 400);
    }
  });
}

// Compiles everything to one binary, and notes what it is given to load.
class recorder : public capi::back_end {
 public:
  static inline const capi::binary compiled{std::string{"an\0image\xFF", 9}, {"first", "second"}};

  int compiles = 0;
  capi::binary loaded;

  std::string toolchain(const capi::program& /*source*/) override { return "recorder"; }
  capi::binary compile(const capi::program& /*source*/) override {
    ++compiles;
    return compiled;
  }
  std::vector<capi::kernel> load(const capi::binary& code, std::size_t /*entries*/) override {
    loaded = code;
    return {};  // With no kernels to keep in memory, each call goes to the disk.
  }

  [[nodiscard]] int arch() const override { return 0; }
  [[nodiscard]] int most_shared_bytes() const override { return 0; }
  [[nodiscard]] bool reads_host_memory() const override { return true; }
  int blocks_to_fill(const capi::kernel&, int, std::size_t) override { return 0; }
  void launch(const capi::kernel&, const cohort::detail::kernel_shape&, void**, void*) override {}
  void* allocate(std::size_t, void*) override { return nullptr; }
  void release(void*, void*) noexcept override {}
  void fill(void*, int, std::size_t, void*) override {}
  void copy(void*, const void*, std::size_t, void*) override {}
};

TEST(CacheEntries, ThatAreDamagedAreCompiledAgain) {
  const capi::scratch_folder folder;
  ASSERT_EQ(setenv("COHORT_CACHE_DIR", (folder / "cache").c_str(), 1), 0);
  recorder where;
  const capi::program plan{"source", 1};
  capi::kernels_of(where, plan);
  const auto entry = capi::fs::directory_iterator{folder / "cache"} -> path();
  const std::string clean = capi::read_file(entry);

  stress::play_rounds(100, [&](fuzz::random& source, std::uint32_t /*round*/) {
    const std::string damaged = fuzz::mutated(source, clean);
    capi::write_file(entry, damaged);
    where.compiles = 0;
    capi::kernels_of(where, plan);
    EXPECT_EQ(where.compiles, damaged == clean ? 0 : 1);
    EXPECT_EQ(where.loaded.image, recorder::compiled.image);
    EXPECT_EQ(where.loaded.symbols, recorder::compiled.symbols);
    EXPECT_EQ(capi::read_file(entry), clean);
  });
}

}  // namespace
