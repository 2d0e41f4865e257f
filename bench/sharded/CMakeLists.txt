# The suites `sharded`, which needs a GPU and NCCL, and `sharded_counts`.
cohort_add_program(cohort_bench_sharded ../main.cpp calls.cu counts.cu)
target_link_libraries(cohort_bench_sharded PRIVATE bench_support CLI11::CLI11)
target_include_directories(cohort_bench_sharded PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/examples)

if(COHORT_BACK_END STREQUAL "cuda")
  include(${PROJECT_SOURCE_DIR}/cmake/nccl.cmake)
  target_sources(cohort_bench_sharded PRIVATE times.cu ../support/timing.cu)
  target_link_libraries(cohort_bench_sharded PRIVATE nccl)
endif()
