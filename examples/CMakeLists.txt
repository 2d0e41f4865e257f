# Each kernel example checks its own results, so it is a test too.
foreach(name IN ITEMS softmax rms_norm linear_recurrence histogram grid_sum)
  cohort_add_program(${name} ${name}.cu)
  add_test(NAME example_${name} COMMAND ${name})
  set_tests_properties(example_${name} PROPERTIES LABELS kernels)
endforeach()
