# A kernel in a library that the tests load at run time. It finds the simulator in the executable.
add_library(sim_loaded_kernel MODULE loaded_kernel.cpp)
target_include_directories(sim_loaded_kernel PRIVATE $<TARGET_PROPERTY:cohort_sim_runtime,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_features(sim_loaded_kernel PRIVATE cxx_std_20)
target_compile_options(sim_loaded_kernel PRIVATE -fno-sanitize=all)
target_link_options(sim_loaded_kernel PRIVATE -fno-sanitize=all)

function(add_sim_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" SANITIZER SOURCES)
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE cohort_sim_runtime GTest::gtest_main ${CMAKE_DL_LIBS})
  target_compile_definitions(${name} PRIVATE LOADED_KERNEL="$<TARGET_FILE:sim_loaded_kernel>")
  add_dependencies(${name} sim_loaded_kernel)
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
  # The tests check the simulator, which is optimised anyway, and compile several times faster this way.
  target_compile_options(${name} PRIVATE -O0)
  # These two exclude each other, so each program has the one that it asks for, whatever the build's flags.
  set(sanitize -fno-sanitize=thread,address $<$<BOOL:${arg_SANITIZER}>:-fsanitize=${arg_SANITIZER}>)
  target_compile_options(${name} PRIVATE ${sanitize})
  target_link_options(${name} PRIVATE ${sanitize})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

add_sim_test(sim_test SOURCES
  barrier_test.cpp builtin_test.cpp exited_test.cpp launch_test.cpp narrow_float_test.cpp wait_test.cpp warp_test.cpp)

# Under ThreadSanitizer the tests of barriers and waits also show that correct kernels draw no report.
add_sim_test(sim_tsan_test SANITIZER thread SOURCES barrier_test.cpp race_test.cpp wait_test.cpp)
add_sim_test(sim_asan_test SANITIZER address SOURCES overrun_test.cpp)

add_sim_test(sim_checks_test SOURCES checks_test.cpp)
target_link_libraries(sim_checks_test PRIVATE cohort::sim_checks)

cohort_add_misuse_tests(stand_ins.cu)
