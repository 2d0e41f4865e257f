# cohort_add_c_test(name source...) makes the test capi_<name>. All of them share one cache of compiled plans.
function(cohort_add_c_test name)
  add_executable(capi_${name} ${ARGN})
  target_include_directories(capi_${name} PRIVATE ${PROJECT_SOURCE_DIR}/capi)
  target_compile_definitions(capi_${name} PRIVATE COHORT_SIMULATOR TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")
  # The structs of cohort.h are meant to be filled in part.
  target_compile_options(capi_${name} PRIVATE -Wno-missing-field-initializers)
  target_link_libraries(capi_${name} PRIVATE cohort::c GTest::gtest_main)
  add_test(NAME capi_${name} COMMAND capi_${name})
  set_tests_properties(capi_${name} PROPERTIES ENVIRONMENT COHORT_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)
endfunction()

cohort_add_c_test(test batches_test.cpp calls_test.cpp named_calls_test.cpp named_refusals_test.cpp policies_test.cpp
                  refusals_test.cpp)
cohort_add_c_test(gather_test gather_test.cpp)
cohort_add_c_test(selection_test selection_test.cpp)
cohort_add_c_test(sharded_test sharded_test.cpp)
cohort_add_c_test(sorting_test sorting_test.cpp)

find_package(CUDAToolkit 13 QUIET)
if(CUDAToolkit_FOUND)
  add_library(mock_driver SHARED mock_driver.cpp)
  set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
  target_include_directories(mock_driver PRIVATE ${PROJECT_SOURCE_DIR}/capi ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(mock_driver PRIVATE CUDA::toolkit)
  cohort_add_c_test(driver_test driver_test.cpp driver_cache_test.cpp driver_kernels_test.cpp)
  # CUDA::nvrtc would bring in the toolkit's stub of the driver.
  target_link_libraries(capi_driver_test PRIVATE mock_driver CUDA::toolkit ${CUDA_nvrtc_LIBRARY})
  set_property(TEST capi_driver_test APPEND PROPERTY ENVIRONMENT_MODIFICATION
                                                     LD_LIBRARY_PATH=path_list_append:${CUDAToolkit_LIBRARY_DIR})
  # For test_surroundings.py.
  file(CREATE_LINK ${CUDAToolkit_LIBRARY_DIR} ${CMAKE_CURRENT_BINARY_DIR}/toolkit SYMBOLIC)
else()
  add_test(NAME capi_driver_test COMMAND ${CMAKE_COMMAND} -E echo "Skipped: there is no CUDA 13 toolkit")
  set_tests_properties(capi_driver_test PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
endif()
