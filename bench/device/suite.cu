// The `device` suite: every device-wide algorithm but segmented reduce over offsets.
#include "case.hpp"

void bench::run_device(const session& run) {
  case_list cases{run};
  add_reductions(cases);
  add_scans(cases);
  add_histograms(cases);
  add_differences(cases);
  add_compactions(cases);
  cases.finish();
}
