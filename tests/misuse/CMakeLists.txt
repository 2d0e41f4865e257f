# cohort_add_misuse_tests(source) makes the test misuse_<file>_<case> for each case of this form in the source:
#
#   #if defined(STRIPED_SCAN)  // cohort: a scan needs blocked items
#
# With that macro defined, the source must fail with exactly one error, which holds the comment's text. With no
# macro defined, it must compile.
function(cohort_add_misuse_tests source)
  cmake_path(GET source STEM stem)
  cmake_path(ABSOLUTE_PATH source)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  set(compile ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -DCOHORT_SIMULATOR -I${PROJECT_SOURCE_DIR}/include
              -I${PROJECT_SOURCE_DIR}/sim/include -x c++ ${source})
  add_test(NAME misuse_${stem} COMMAND ${compile})

  file(STRINGS ${source} cases REGEX "^#(el)?if defined\\([A-Z0-9_]+\\) +// ")
  foreach(case IN LISTS cases)
    string(REGEX MATCH "defined\\(([A-Z0-9_]+)\\) +// (.*)" parts "${case}")
    string(TOLOWER misuse_${stem}_${CMAKE_MATCH_1} name)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} "-Dcompile=${compile};-D${CMAKE_MATCH_1}" "-Dmessage=${CMAKE_MATCH_2}"
                                  -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/expect_error.cmake)
  endforeach()
endfunction()

cohort_add_misuse_tests(arrange.cu)
cohort_add_misuse_tests(collectives.cu)
cohort_add_misuse_tests(device.cu)
cohort_add_misuse_tests(sharded.cu)
