find_package(CLI11 REQUIRED)

add_library(bench_support STATIC support/session.cpp support/shapes.cpp)
target_include_directories(bench_support PUBLIC .)

if(COHORT_BACK_END STREQUAL "sim")
  cohort_add_program(cohort_bench_simulator simulator.cu)
  target_link_libraries(cohort_bench_simulator PRIVATE bench_support CLI11::CLI11)
  return()
endif()

set(COHORT_PEER_CCCL "" CACHE PATH "A folder that holds cub/, to measure against in place of the toolkit's")
file(GLOB suites CONFIGURE_DEPENDS arrange/*.cu group/*.cu device/*.cu)
cohort_add_program(cohort_bench main.cpp c_interface.cu support/timing.cu ${suites})
target_link_libraries(cohort_bench PRIVATE bench_support cohort::c CLI11::CLI11)
target_include_directories(cohort_bench BEFORE PRIVATE ${COHORT_PEER_CCCL} ${PROJECT_SOURCE_DIR}/examples)
