#include "cases.hpp"

namespace bench {
namespace {

void run_group(const session& run) {
  run_group_reductions(run);
  run_group_scans(run);
  run_group_histograms(run);
  run_groups_of_blocks(run);
  run_row_kernels(run);
}

const suite group_suite{"group", run_group};

}  // namespace
}  // namespace bench
