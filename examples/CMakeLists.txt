# Each kernel example checks its own results, so it is a test too.
foreach(name IN ITEMS softmax rms_norm linear_recurrence histogram grid_sum top_k_sampling run_length compaction)
  cohort_add_program(example_${name} ${name}.cu)
  add_test(NAME example_${name} COMMAND example_${name})
  set_tests_properties(example_${name} PROPERTIES LABELS kernels)
endforeach()

cohort_add_program(count count.cu)
add_test(NAME example_count COMMAND count ${CMAKE_CURRENT_SOURCE_DIR}/layers.txt)
set_tests_properties(example_count PROPERTIES LABELS command
                                              PASS_REGULAR_EXPRESSION "lines 17\nwords 39\nbytes 238\nlongest line 42\n")

cohort_add_program(pagerank pagerank.cu)

cohort_add_program(bfs bfs.cu)
add_test(NAME example_bfs COMMAND bfs ${CMAKE_CURRENT_SOURCE_DIR}/layers.txt kernel)
set_tests_properties(example_bfs PROPERTIES LABELS command
                                            PASS_REGULAR_EXPRESSION "depth 1: 4\ndepth 2: 2\nunreached: 2\n")

# Under a sanitizer only their tests in tests/examples run.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set_target_properties(count pagerank bfs PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(COHORT_C_LIBRARY)
  add_executable(segment_sums segment_sums.c)
  target_link_libraries(segment_sums PRIVATE cohort::c)
endif()
