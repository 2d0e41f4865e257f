find_package(GTest REQUIRED)

# cohort_add_test(source) makes the test <folder>_<file>, for whichever back end is being built.
function(cohort_add_test source)
  cmake_path(GET source STEM stem)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  cohort_add_program(${folder}_${stem} ${source})
  target_include_directories(${folder}_${stem} PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/examples)
  target_link_libraries(${folder}_${stem} PRIVATE GTest::gtest_main)
  add_test(NAME ${folder}_${stem} COMMAND ${folder}_${stem})
  set_tests_properties(${folder}_${stem} PROPERTIES LABELS kernels TIMEOUT 900)
endfunction()

add_subdirectory(coop)
add_subdirectory(device)
add_subdirectory(examples)
add_subdirectory(host)
add_subdirectory(vectors)

if(COHORT_C_LIBRARY)
  add_subdirectory(capi)
endif()

if(COHORT_BACK_END STREQUAL "cuda")
  add_subdirectory(build)
endif()

# The simulator's own tests choose their sanitizers themselves.
if(COHORT_BACK_END STREQUAL "sim" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_subdirectory(misuse)
  add_subdirectory(sim)
endif()
