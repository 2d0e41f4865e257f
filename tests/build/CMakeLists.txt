# Compiled for every architecture, and never run. The other tests are compiled for one, to save time.
add_library(build_architectures OBJECT architectures.cu)
target_link_libraries(build_architectures PRIVATE cohort::cohort)
set_target_properties(build_architectures PROPERTIES CUDA_ARCHITECTURES "75;80;90;100")
