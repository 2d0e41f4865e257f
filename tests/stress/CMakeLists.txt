set(COHORT_STRESS_POLICIES 0 CACHE STRING "Which set of unusual policies stress_random_test is compiled with")

# A program that is built only when named, and that CTest does not run.
function(cohort_add_on_request source)
  cmake_path(GET source STEM stem)
  cohort_add_program(stress_${stem} ${source})
  set_target_properties(stress_${stem} PROPERTIES EXCLUDE_FROM_ALL ON)
  target_include_directories(stress_${stem} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(stress_${stem} PRIVATE GTest::gtest_main)
endfunction()

# It has too many kernels to be compiled for every sanitizer, or where it cannot run.
if(COHORT_TESTS_TO_PTX OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  cohort_add_on_request(random_test.cu)
else()
  cohort_add_test(random_test.cu)
endif()
target_compile_definitions(stress_random_test PRIVATE COHORT_STRESS_POLICIES=${COHORT_STRESS_POLICIES})
# Beside a GPU, the serial loops take nearly all of the time.
target_compile_options(stress_random_test PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-O1>)

# On a GPU it takes 35 GB and compares times, so it must run alone. The simulator checks only results, at a small size.
cohort_add_on_request(scale_test.cu)
