cohort_add_test(pagerank_test.cu)
