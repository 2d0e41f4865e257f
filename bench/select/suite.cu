// The `select` suite, beside CUB. bench/python/selects.py has the cases that are timed beside PyTorch.
#include "cases.hpp"

namespace bench {
namespace {

void run_select(const session& run) {
  case_list cases{run};
  add_selections(cases);
  add_runs(cases);
  cases.finish();
}

const suite select_suite{"select", run_select};

}  // namespace
}  // namespace bench
