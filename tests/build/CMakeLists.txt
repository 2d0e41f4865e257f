# Compiled for every architecture, or a half of them, and never run. The other tests take one, to save time.
add_library(build_architectures OBJECT architectures.cu collectives.cu)
target_link_libraries(build_architectures PRIVATE cohort::cohort)
set(architectures 75 80 90 100)
if(COHORT_TEST_HALF STREQUAL "0")
  list(REMOVE_ITEM architectures 80 100)
elseif(COHORT_TEST_HALF STREQUAL "1")
  list(REMOVE_ITEM architectures 75 90)
endif()
set_target_properties(build_architectures PROPERTIES CUDA_ARCHITECTURES "${architectures}")

# These are linked even where they cannot run, since the link is half of the test.
foreach(name IN ITEMS build_two_units build_device_debug build_relocatable)
  cohort_add_program(${name} units/main.cu units/other.cu)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS kernels TIMEOUT 900)
endforeach()
target_compile_options(build_device_debug PRIVATE -G)
set_target_properties(build_relocatable PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
set_tests_properties(build_relocatable PROPERTIES FAIL_REGULAR_EXPRESSION DIFFERS
                                                  PASS_REGULAR_EXPRESSION "across units: agrees")

# The host must find each kernel's own architecture, whichever unit's copy the linker keeps.
foreach(relocatable IN ITEMS OFF ON)
  set(unit build_old_unit_rdc_${relocatable})
  add_library(${unit} OBJECT units/other.cu)
  add_library(${unit}_main OBJECT units/main.cu)
  set_target_properties(${unit} PROPERTIES CUDA_ARCHITECTURES 75-virtual)
  set_target_properties(${unit} ${unit}_main PROPERTIES CUDA_SEPARABLE_COMPILATION ${relocatable})
  target_link_libraries(${unit} PRIVATE cohort::cohort)
  target_link_libraries(${unit}_main PRIVATE cohort::cohort)
  add_executable(${unit}_first $<TARGET_OBJECTS:${unit}> $<TARGET_OBJECTS:${unit}_main>)
  add_executable(${unit}_last $<TARGET_OBJECTS:${unit}_main> $<TARGET_OBJECTS:${unit}>)
  foreach(name IN ITEMS ${unit}_first ${unit}_last)
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CUDA CUDA_RESOLVE_DEVICE_SYMBOLS ${relocatable})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS kernels)
  endforeach()
endforeach()

cohort_add_test(old_architecture_test.cu)
set_target_properties(build_old_architecture_test PROPERTIES CUDA_ARCHITECTURES 75-virtual)
target_compile_definitions(build_old_architecture_test PRIVATE NDEBUG)

cohort_add_test(no_pools_test.cu)
target_link_options(build_no_pools_test PRIVATE LINKER:--wrap=cudaDeviceGetAttribute,--wrap=cudaMemPoolCreate)

cohort_add_test(neighbours_test.cu)
cohort_add_test(pytorch_macros_test.cu)

cohort_add_test(no_gpu_test.cu NO_GPU)
set_tests_properties(build_no_gpu_test PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)

add_executable(build_nvrtc_test nvrtc_test.cpp)
target_link_libraries(build_nvrtc_test PRIVATE CUDA::nvrtc GTest::gtest_main)
target_compile_definitions(build_nvrtc_test PRIVATE SOURCE_FILE="${CMAKE_CURRENT_SOURCE_DIR}/collectives.cu"
                                                    INCLUDE_FOLDER="${PROJECT_SOURCE_DIR}/include")
add_test(NAME build_nvrtc_test COMMAND build_nvrtc_test)

set(compile ${CMAKE_CUDA_COMPILER} -std=c++20 -arch=sm_90 -cubin --resource-usage -I${PROJECT_SOURCE_DIR}/include
            ${CMAKE_CURRENT_SOURCE_DIR}/scratch_report.cu)
add_test(NAME build_scratch_report COMMAND ${CMAKE_COMMAND} "-Dcompile=${compile}" -P
                                           ${CMAKE_CURRENT_SOURCE_DIR}/scratch_report.cmake)
