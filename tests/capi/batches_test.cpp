// Reductions and scans of several matrices at once. tests/python takes them through many more shapes.
#include <vector>

#include "plans.hpp"

namespace {

using ints = std::vector<int>;

TEST(Batches, AreEachTakenByThemselves) {
  const ints values{1, 9, 5, 2, 3, 4, 0, 0, 8, 7, 8, 6};
  const long long rows = 3;
  const auto run = [&](const char* algorithm, std::size_t results) {
    ints out(results);
    launch({.algorithm = algorithm,
            .inputs = {{"values", COHORT_INT32}},
            .outputs = {{"out", COHORT_INT32}},
            .scalars = {{"batch_rows"}},
            .options = {{"columns", 2}}},
           {.inputs = {input_of(values)}, .outputs = {output_of(out)}, .scalars = {&rows}});
    return out;
  };
  EXPECT_EQ(run("reduce", 4), (ints{9, 15, 16, 13}));
  EXPECT_EQ(run("argmax", 4), (ints{1, 0, 1, 1}));
}

TEST(Batches, ShareTheirSegmentsAndClearTheGaps) {
  const ints values{1, 2, 3, 4, 5, 6, 7, 8}, offsets{1, 3};
  ints out(values.size(), -1);
  long long rows = 4;
  const auto plan = compile({.algorithm = "segmented_inclusive_scan",
                             .inputs = {{"values", COHORT_INT32}, {"offsets", COHORT_INT32}},
                             .outputs = {{"out"}},
                             .scalars = {{"batch_rows"}},
                             .options = {{"clears_gaps", 1}}});
  const cohort_call call{.inputs = {input_of(values), input_of(offsets)},
                         .outputs = {output_of(out)},
                         .scalars = {&rows},
                         .host_arrays = 1};
  must(cohort_launch(plan.get(), &call));
  EXPECT_EQ(out, (ints{0, 2, 5, 0, 0, 6, 13, 0}));

  rows = 3;
  EXPECT_TRUE(
      failed_with(cohort_launch(plan.get(), &call), COHORT_BAD_ARGUMENT, "batch_rows is 3, which does not divide 8"));
  rows = 0;
  EXPECT_TRUE(failed_with(cohort_launch(plan.get(), &call), COHORT_BAD_ARGUMENT, "batch_rows"));
}

}  // namespace
