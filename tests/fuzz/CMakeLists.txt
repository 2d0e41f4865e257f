set(fuzz_sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)

# cohort_add_fuzz_test(name source...) makes a test that brings its own sanitizers.
function(cohort_add_fuzz_test name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(${name} PRIVATE -O0 ${fuzz_sanitizers})
  target_link_options(${name} PRIVATE ${fuzz_sanitizers})
  target_link_libraries(${name} PRIVATE GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

cohort_add_fuzz_test(fuzz_lines_test lines_test.cpp ${PROJECT_SOURCE_DIR}/bench/support/shapes.cpp)

if(COHORT_C_LIBRARY)
  find_package(fmt 9 REQUIRED)
  find_package(nlohmann_json 3.11 REQUIRED)

  # libcohort's readers, compiled again with AddressSanitizer. As one unit they instantiate the JSON library once.
  add_library(fuzzed_readers OBJECT)
  foreach(part cache disk_cache policies)
    target_sources(fuzzed_readers PRIVATE ${PROJECT_SOURCE_DIR}/capi/src/${part}.cpp)
  endforeach()
  set_target_properties(fuzzed_readers PROPERTIES UNITY_BUILD ON EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(fuzzed_readers PRIVATE -O0 -fsanitize=address)
  target_compile_definitions(fuzzed_readers PUBLIC COHORT_SIMULATOR)
  target_include_directories(fuzzed_readers PUBLIC ${PROJECT_SOURCE_DIR}/capi)
  target_link_libraries(fuzzed_readers PUBLIC cohort::sim PRIVATE fmt::fmt-header-only nlohmann_json::nlohmann_json)

  cohort_add_fuzz_test(capi_fuzz_test capi_test.cpp)
  target_link_libraries(capi_fuzz_test PRIVATE fuzzed_readers)
  target_compile_definitions(capi_fuzz_test PRIVATE TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")
  # So it is built with the other tests of libcohort.
  add_dependencies(capi_test capi_fuzz_test)
endif()
