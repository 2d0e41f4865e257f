/* Sorts four numbers through libcohort. */
#include <stdio.h>
#include <stdlib.h>

#include <cohort/cohort.h>

int main(void) {
  int keys[] = {5, 1, 7, 2};
  const cohort_signature signature = {
      .algorithm = "sort", .inputs = {{.name = "keys", .type = COHORT_INT32}}, .outputs = {{.name = "out"}}};
  const cohort_call call = {.inputs = {{keys, 4}}, .outputs = {{keys, 4}}, .host_arrays = 1};
  cohort_plan* plan;
  if (cohort_compile(&signature, &plan) != COHORT_OK || cohort_launch(plan, &call) != COHORT_OK) {
    fprintf(stderr, "%s\n", cohort_message());
    return EXIT_FAILURE;
  }
  cohort_destroy(plan);
  printf("%d %d %d %d\n", keys[0], keys[1], keys[2], keys[3]);
  return EXIT_SUCCESS;
}
