# Plain CUDA against expected values, so that a GPU confirms what the simulator does.
cohort_add_test(exited_test.cu)
cohort_add_test(groups_test.cu)
cohort_add_test(runtime_test.cu)
