#include "cases.hpp"

void bench::run_group(const session& run) {
  run_group_reductions(run);
  run_group_scans(run);
  run_group_histograms(run);
  run_groups_of_blocks(run);
  run_row_kernels(run);
}
