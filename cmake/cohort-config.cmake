# Defines cohort::cohort, and cohort::c and cohort::sim where they were installed. The last needs Boost.Context.
include(${CMAKE_CURRENT_LIST_DIR}/cohort-cuda-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/cohort-cuda-standard.cmake)
cohort_require_cuda_20(cohort::cohort)
include(${CMAKE_CURRENT_LIST_DIR}/cohort-c-targets.cmake OPTIONAL)

if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/cohort-sim-targets.cmake AND CMAKE_CXX_COMPILER_LOADED)
  find_package(Boost 1.74 QUIET CONFIG COMPONENTS context)
  find_package(Threads QUIET)
  if(TARGET Boost::context)
    include(${CMAKE_CURRENT_LIST_DIR}/cohort-sim-targets.cmake)
  endif()
endif()
