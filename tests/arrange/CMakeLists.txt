cohort_add_test(movement_test.cu)
cohort_add_test(order_test.cu)
