cohort_add_test(bfs_test.cu)
cohort_add_test(count_test.cu)
cohort_add_test(edge_list_test.cu)
cohort_add_test(pagerank_test.cu)
