// The `device` suite: every device-wide algorithm but segmented reduce over offsets. And `edges`: small inputs, bounds
// and hard histograms.
#include "case.hpp"

namespace bench {
namespace {

void run_device(const session& run) {
  case_list cases{run};
  add_reductions(cases);
  add_scans(cases);
  add_histograms(cases);
  add_differences(cases);
  add_compactions(cases);
  cases.finish();
}

void run_edges(const session& run) {
  case_list cases{run};
  add_hard_histograms(cases);
  add_hard_reductions(cases);
  add_bounds_scans(cases);
  add_small_segments(cases);
  add_small_scans(cases);
  cases.finish();
}

const suite device_suite{"device", run_device};
const suite edges_suite{"edges", run_edges};

}  // namespace
}  // namespace bench
