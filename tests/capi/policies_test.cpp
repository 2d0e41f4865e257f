#include <fstream>
#include <sstream>
#include <string>

#include <cohort/tuning/segmented_reduce.hpp>

#include "plans.hpp"
#include "same_policy.hpp"

namespace {

namespace co = cohort;

cohort_policy policy_on_simulator(cohort_description description) {
  description.back_end = COHORT_ON_SIMULATOR;
  return policy_of(description);
}

std::string stored_tuning() {
  std::ostringstream text;
  text << std::ifstream{TESTS_FOLDER "/tuning/version_1.json"}.rdbuf();
  return text.str();
}

std::string replaced(std::string text, const std::string& part, const std::string& by) {
  return text.replace(text.find(part), part.size(), by);
}

const co::segmented_reduce_policy default_for_ints = co::default_segmented_reduce_policy(
    {.offset_bytes = 4, .op = co::operator_kind::addition, .segments = co::segment_kind::by_offsets});

TEST(Policies, CAndCppChooseAlike) { expect_policies_of_cpp(COHORT_ON_SIMULATOR, 90); }

TEST(Policies, AFileCountsForItsProblemAndFieldsCountLast) {
  const std::string tuning = "\xef\xbb\xbf" + replaced(stored_tuning(), "\n", "\r\n\r\n");
  auto description = segment_sums;
  description.tuning = tuning.c_str();
  expect_same(policy_on_simulator(description), default_for_ints);

  description.input_type = COHORT_UINT8;
  description.output_type = COHORT_UINT32;
  description.policy = {.tiles_per_block = 7, .evicts_input = 1};
  expect_same(policy_on_simulator(description), co::segmented_reduce_policy{.block_threads = 192,
                                                                            .items_per_thread = 48,
                                                                            .segments_per_thread = 2,
                                                                            .tiles_per_block = 7,
                                                                            .resident_threads = 768,
                                                                            .evicts_input = true});
}

TEST(Policies, AMemberThatAFileLacksTakesItsDefault) {
  std::string tuning = replaced(stored_tuning(), "\"by_rows\": false,", "");
  tuning = replaced(tuning, "\"items_per_thread\": 48,", "");
  tuning = replaced(tuning, "\"block_threads\": 192", "\"block_threads\": 96");
  auto description = segment_sums;
  description.input_type = COHORT_UINT8;
  description.output_type = COHORT_UINT32;
  description.tuning = tuning.c_str();
  const cohort_policy found = policy_on_simulator(description);
  EXPECT_EQ(found.block_threads, 96);
  EXPECT_EQ(found.items_per_thread, 48) << "that of the default policy for bytes, not the declared 12";
}

TEST(Policies, AnImpossibleOneDoesNotCompile) {
  auto description = segment_sums;
  description.policy.block_threads = 33;
  cohort_plan* plan = nullptr;
  EXPECT_TRUE(failed_with(cohort_build(&description, &plan), COHORT_COMPILE_FAILED, "block_threads"));
}

TEST(Policies, ABadFileIsRefusedWithItsCause) {
  const std::string good = stored_tuning();
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "parse error"},
           {good.substr(0, 200), "parse error"},
           {"[]", "'format'"},
           {replaced(good, "\"version\": 1", "\"version\": 2"), "'version' is 2"},
           {replaced(good, "segmented_reduce_policy", "scan_policy"), "holds a scan_policy"},
           {replaced(good, "\"best\"", "\"worst\""), "'best'"},
           {replaced(good, "\"block_threads\": 192", "\"block_threads\": \"1}; int x\""), "'block_threads' cannot be"},
           {replaced(good, "\"arch\": 90", "\"arch\": 18446744073709551615"), "'arch' cannot be 18446744073709551615"},
           {replaced(good, "addition", "a\\nb"), "'op' cannot be 'a?b'"},
           {replaced(good, "by_rows", "by_tiles"),
            "'problem' has a member that this release does not know: 'by_tiles'"},
           {replaced(good, "evicts_input", "stages"), "'best' has a member that this release does not know: 'stages'"},
           {replaced(good, "addition", "other, addition"), "'op' cannot be"},
           {replaced(good, "addition", "other, 1"), "'op' cannot be"}}) {
    auto description = segment_sums;
    description.tuning = text.c_str();
    cohort_plan* plan = nullptr;
    EXPECT_TRUE(failed_with(cohort_build(&description, &plan), COHORT_BAD_ARGUMENT, cause)) << cause;
  }
}

}  // namespace
