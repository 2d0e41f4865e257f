# Compiled for every architecture, and never run. The other tests are compiled for one, to save time.
add_library(build_architectures OBJECT architectures.cu)
target_link_libraries(build_architectures PRIVATE cohort::cohort)
set_target_properties(build_architectures PROPERTIES CUDA_ARCHITECTURES "75;80;90;100")

cohort_add_test(no_gpu_test.cu)
set_tests_properties(build_no_gpu_test PROPERTIES LABELS "" ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
