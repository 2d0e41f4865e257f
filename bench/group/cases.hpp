// The parts of the group suite.
#pragma once

#include "support/session.hpp"

namespace bench {

void run_group_reductions(const session& run);
void run_group_scans(const session& run);
void run_group_histograms(const session& run);
void run_groups_of_blocks(const session& run);
void run_row_kernels(const session& run);

}  // namespace bench
