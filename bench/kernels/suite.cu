// Collectives in kernels as their authors write them, with no care for alignment.
#include "cases.hpp"
#include "support/session.hpp"

namespace bench {
namespace {

void run_kernels(const session& run) {
  run_row_scans(run);
  run_selective_scans(run);
  run_small_top_k(run);
}

const suite kernels_suite{"kernels", run_kernels};

}  // namespace
}  // namespace bench
