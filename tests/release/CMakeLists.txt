# The top of a release's tree, above its own tests and examples. They find today's Cohort as a user's project does.
cmake_minimum_required(VERSION 3.25)
project(released LANGUAGES C CXX)

find_package(cohort REQUIRED COMPONENTS sim c)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A new warning breaks no program.
add_compile_options(-w -Wno-psabi)

# What the release's own top level gave to its folders.
set(COHORT_BACK_END sim)
set(COHORT_C_LIBRARY ON)
set(back_end cohort::sim)

function(cohort_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE cohort::sim)
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
endfunction()

# The tests of libcohort compare with the C++ selectors, without linking to cohort::sim.
include_directories(SYSTEM $<TARGET_PROPERTY:cohort::sim,INTERFACE_INCLUDE_DIRECTORIES>)

enable_testing()
add_subdirectory(examples)
add_subdirectory(tests)

# A C program that was built at the time knows the release's header, and the library by the name that it had then.
function(add_with_released_header name)
  get_target_property(folder ${name} SOURCE_DIR)
  get_target_property(sources ${name} SOURCES)
  list(TRANSFORM sources PREPEND ${folder}/)
  add_executable(old_header_${name} ${sources})
  target_include_directories(old_header_${name} PRIVATE released_include)
  target_compile_definitions(old_header_${name} PRIVATE $<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>)
  target_link_libraries(old_header_${name} PRIVATE cohort::c ${ARGN})
  add_test(NAME old_header_${name} COMMAND old_header_${name})
endfunction()

find_package(GTest REQUIRED)
add_with_released_header(capi_test GTest::gtest_main)
add_with_released_header(segment_sums)
set_tests_properties(old_header_segment_sums PROPERTIES PASS_REGULAR_EXPRESSION "^5 0 10\n$")

# The two builds of capi_test compile each plan once between them.
set_tests_properties(old_header_capi_test PROPERTIES DEPENDS capi_test
                                                     ENVIRONMENT COHORT_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/capi/cache)

get_target_property(soname cohort::c IMPORTED_SONAME_NOCONFIG)
if(NOT soname STREQUAL "libcohort.so.0")
  message(FATAL_ERROR "Released programs load libcohort.so.0, but the library is now called ${soname}")
endif()
