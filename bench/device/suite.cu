// The `device` suite: every device-wide algorithm but segmented reduce over offsets.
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

const suite device_suite{"device", run_device};

}  // namespace
}  // namespace bench
