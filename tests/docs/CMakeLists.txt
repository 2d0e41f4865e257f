# Other tests cover what these calls do, so one build for each back end is enough.
if(COHORT_BACK_END STREQUAL "cuda")
  cohort_add_test(cub_test.cu)
elseif(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  cohort_add_test(simulator_test.cu)
endif()
