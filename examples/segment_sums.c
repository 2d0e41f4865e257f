/* Sums segments from C: on the GPU if there is one, and else on the simulator. */
#include <stdio.h>
#include <stdlib.h>

// [sums]
#include <cohort/cohort.h>

static cohort_status sum_segments(const int* values, size_t items, const int* offsets, int* sums, size_t segments) {
  const cohort_signature signature = {
      .algorithm = "segmented_reduce",
      .inputs = {{.name = "values", .type = COHORT_INT32}, {.name = "offsets", .type = COHORT_INT32}},
      .outputs = {{.name = "out", .type = COHORT_INT32}}};
  const cohort_call call = {
      .inputs = {{values, items}, {offsets, segments + 1}}, .outputs = {{sums, segments}}, .host_arrays = 1};
  cohort_plan* plan;
  cohort_status status = cohort_compile(&signature, &plan);
  if (status == COHORT_OK) status = cohort_launch(plan, &call);
  if (status != COHORT_OK) fprintf(stderr, "%s\n", cohort_message());
  cohort_destroy(plan);
  return status;
}
// [sums]

int main(void) {
  const int values[] = {5, 1, 2, 7};
  const int offsets[] = {0, 1, 1, 4};
  int sums[3];
  if (sum_segments(values, 4, offsets, sums, 3) != COHORT_OK) return EXIT_FAILURE;
  printf("%d %d %d\n", sums[0], sums[1], sums[2]);
  return EXIT_SUCCESS;
}
