cohort_add_test(cases_test.cu)
