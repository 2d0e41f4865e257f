# A thousand small loops, which run in less time than the optimiser would take, and are pure arithmetic.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  cohort_add_test(recorded_test.cu)
  target_compile_definitions(functions_recorded_test PRIVATE RECORD="${CMAKE_CURRENT_SOURCE_DIR}/record.txt")
  target_compile_options(functions_recorded_test PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  set_target_properties(functions_recorded_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()
