# These targets are built only when named, and always as a release.
set(COHORT_MATRIX_SEED 0 CACHE STRING "Picks the sample of the matrix test")
set(COHORT_MATRIX_SIZE 800 CACHE STRING "The most cells in that sample")
option(COHORT_MATRIX_ONLY_GATHERS "The sample has only the suite Gather, which otherwise comes last" OFF)
set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-O2> $<$<COMPILE_LANGUAGE:CXX>:-O1>)
add_compile_definitions(NDEBUG)
include_directories(${PROJECT_SOURCE_DIR}/tests)
link_libraries(${back_end} GTest::gtest)

# Each part has up to 16 cells. Only these files depend on the seed, so another seed rebuilds nothing else.
set(sample "${COHORT_MATRIX_SEED}, ${COHORT_MATRIX_SIZE}")
if(COHORT_MATRIX_ONLY_GATHERS)
  string(APPEND sample ", true")
else()
  string(APPEND sample ", false")
endif()
file(CONFIGURE OUTPUT seed.cu @ONLY CONTENT [=[
#include "matrix/runner.hpp"
matrix::sample_choice matrix::chosen_sample() { return {@sample@}; }
]=])
math(EXPR last_part "(${COHORT_MATRIX_SIZE} - 1) / 16")
foreach(part RANGE ${last_part})
  file(CONFIGURE OUTPUT part_${part}.cu @ONLY CONTENT [=[
#include "matrix/compiled.hpp"
[[maybe_unused]] const bool added = matrix::add_part<@sample@, @last_part@ + 1, @part@>();
]=])
  list(APPEND parts ${CMAKE_CURRENT_BINARY_DIR}/part_${part}.cu)
endforeach()

set(trials differences.cu folds.cu gathers.cu groups.cu histograms.cu main.cu orders.cu runs.cu segments.cu
           selections.cu ${CMAKE_CURRENT_BINARY_DIR}/seed.cu)
add_library(matrix_trials OBJECT ${trials})
add_library(matrix_cells OBJECT ${parts})
if(COHORT_BACK_END STREQUAL "sim")
  set_source_files_properties(${trials} ${parts} PROPERTIES LANGUAGE CXX)
endif()
if(TARGET common_headers)
  target_precompile_headers(matrix_trials PRIVATE trial.hpp)
endif()

add_executable(matrix_test)
target_link_libraries(matrix_test PRIVATE matrix_trials matrix_cells)
if(COHORT_C_LIBRARY)
  cohort_add_program(matrix_library_test library.cu)
  target_link_libraries(matrix_library_test PRIVATE matrix_trials cohort::c)
endif()
