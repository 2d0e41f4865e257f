// cohort_fill_cache. No other test has these signatures, so their plans must go to the disk.
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <string>

#include "driver.hpp"

namespace {

namespace fs = std::filesystem;

// Sets a variable of the environment for the length of a scope.
class setting {
 public:
  setting(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  setting(const setting&) = delete;
  setting& operator=(const setting&) = delete;
  ~setting() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

class FilledCache : public Driver {
 protected:
  ~FilledCache() override { fs::remove_all(folder); }

  [[nodiscard]] auto entries() const { return std::distance(fs::directory_iterator{folder}, {}); }

  fs::path folder = fs::temp_directory_path() / ("cohort-filled-" + std::to_string(getpid()));
  setting chosen_folder{"COHORT_CACHE_DIR", folder};
};

TEST_F(FilledCache, ServesCallsOfAnySizeOnTheNamedArchitecture) {
  // [fill]
  const cohort_signature search{.algorithm = "lower_bound",
                                .inputs = {{"sorted", COHORT_UINT16}, {"needles", COHORT_UINT16}},
                                .outputs = {{"indices"}}};
  must(cohort_fill_cache(&search, 80));
  // [fill]
  static_assert(mock::architectures[2] == 80);
  EXPECT_EQ(driver.loaded_kernels, 0);
  const auto filled = entries();
  auto signature = search;
  signature.device = 2;
  const auto plan = compile(signature);
  launches_of(plan, {many, 100}, {100});
  EXPECT_GT(launches_of(plan, {many, many}, {many}).size(), 1U);
  EXPECT_EQ(entries(), filled);

  must(cohort_fill_cache(&signature, 0));
  EXPECT_EQ(entries(), filled);
  compile(search);
  EXPECT_EQ(entries(), filled + 1);
}

TEST_F(FilledCache, HoldsTheInnerPlanOfAShardedCall) {
  const cohort_signature scan{
      .algorithm = "sharded_inclusive_scan", .inputs = {{"values", COHORT_UINT16}}, .outputs = {{"out"}}, .device = 1};
  auto elsewhere = scan;
  elsewhere.device = -1;
  must(cohort_fill_cache(&elsewhere, mock::architectures[1]));
  const auto filled = entries();
  compile(scan);
  EXPECT_EQ(entries(), filled);
}

TEST_F(FilledCache, SaysWhyItKeepsNothing) {
  const cohort_signature difference{
      .algorithm = "adjacent_difference", .inputs = {{"values", COHORT_UINT16}}, .outputs = {{"out"}}};
  EXPECT_TRUE(failed_with(cohort_fill_cache(nullptr, 0), COHORT_BAD_ARGUMENT, "signature is a null pointer"));
  EXPECT_TRUE(
      failed_with(cohort_fill_cache(&difference, 9), COHORT_BAD_ARGUMENT, "arch is 9, but must be at least 75"));
  EXPECT_TRUE(failed_with(cohort_fill_cache(&difference, 900), COHORT_BAD_ARGUMENT, "arch is 900"));
  auto own = difference;
  own.functions[0] = {"op", "f", "#include <mine.h>\n"};
  EXPECT_TRUE(failed_with(cohort_fill_cache(&own, 90), COHORT_BAD_ARGUMENT, "holds the word include"));
  {
    const setting limit{"COHORT_CACHE_MIB", "0"};
    EXPECT_TRUE(failed_with(cohort_fill_cache(&difference, 90), COHORT_FAILED, "more than COHORT_CACHE_MIB allows"));
  }
  std::ofstream{folder / "file"} << "text";
  const setting below_a_file{"COHORT_CACHE_DIR", folder / "file/cache"};
  EXPECT_TRUE(failed_with(cohort_fill_cache(&difference, 90), COHORT_FAILED, "its folder cannot be made"));
}

}  // namespace
