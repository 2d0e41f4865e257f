cohort_add_test(collectives_test.cu)
target_compile_definitions(vectors_collectives_test PRIVATE VECTORS="${CMAKE_CURRENT_SOURCE_DIR}/collectives.txt")
