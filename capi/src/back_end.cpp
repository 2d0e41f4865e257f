#include "back_end.hpp"

#include <cstdlib>
#include <string_view>

namespace cohort::detail::capi {

back_end& choose_back_end(cohort_back_end wanted, int device) {
  if (wanted != COHORT_AUTOMATIC) return wanted == COHORT_ON_GPU ? gpu(device) : simulator();
  const char* simulate = std::getenv("COHORT_SIMULATE");
  return (simulate != nullptr && std::string_view{simulate} == "1") || !has_gpu() ? simulator() : gpu(device);
}

}  // namespace cohort::detail::capi
