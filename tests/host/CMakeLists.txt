cohort_add_test(buffer_test.cu)
cohort_add_test(launch_test.cu)
cohort_add_test(view_test.cu)
