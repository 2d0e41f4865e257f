find_package(CLI11 REQUIRED)

add_library(bench_support STATIC support/session.cpp support/shapes.cpp)
target_include_directories(bench_support PUBLIC .)

if(COHORT_SHARDED)
  add_subdirectory(sharded)
endif()

if(COHORT_BACK_END STREQUAL "sim")
  cohort_add_program(cohort_bench_simulator simulator.cu)
  target_link_libraries(cohort_bench_simulator PRIVATE bench_support CLI11::CLI11)
  return()
endif()

find_package(CUDAToolkit REQUIRED)
set(COHORT_PEER_CCCL "" CACHE PATH "A folder that holds cub/, to measure against in place of the toolkit's")

#bench_objects(name source...) compiles sources that several programs share.
function(bench_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PUBLIC cohort::cohort bench_support CLI11::CLI11)
  target_include_directories(${name} BEFORE PRIVATE ${COHORT_PEER_CCCL})
endfunction()

file(GLOB sort_sources CONFIGURE_DEPENDS sort/*_suite.cu sort/with_cub/*.cu)
bench_objects(bench_sorts main.cpp support/timing.cu ${sort_sources})
set(sorts bench_sorts)
foreach(problem RANGE 14) # The last index of bench::sorts::problems.
  bench_objects(bench_sort_${problem} sort/with_cohort.cu)
  target_compile_definitions(bench_sort_${problem} PRIVATE BENCH_PROBLEM=${problem})
  list(APPEND sorts bench_sort_${problem})
endforeach()

# The suites sort and top_k alone.
add_executable(cohort_bench_sorts)
target_link_libraries(cohort_bench_sorts PRIVATE ${sorts})

file(GLOB suites CONFIGURE_DEPENDS arrange/*.cu kernels/*.cu group/*.cu device/*.cu select/*.cu gather/*.cu)
cohort_add_program(cohort_bench c_interface.cu ${suites})
target_link_libraries(cohort_bench PRIVATE ${sorts} cohort::c CUDA::cusparse)
target_include_directories(cohort_bench BEFORE PRIVATE ${COHORT_PEER_CCCL} ${PROJECT_SOURCE_DIR}/examples)
