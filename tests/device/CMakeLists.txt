foreach(topic argmin calls histogram manual reduce reproducible scan segmented_reduce segments)
  cohort_add_test(${topic}_test.cu)
endforeach()

if(COHORT_BACK_END STREQUAL "cuda")
  cohort_add_test(busy_test.cu)
  cohort_add_test(cuda_test.cu)
  cohort_add_test(huge_test.cu)
  cohort_add_test(thrust_test.cu)
endif()

# Policies are plain values, so one build is enough for them.
if(COHORT_BACK_END STREQUAL "sim" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  cohort_add_test(defaults_test.cu)
  target_compile_options(device_defaults_test PRIVATE -O0)
  set_target_properties(device_defaults_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()
