# The target `nccl`, for the tests and the benchmark. It comes from NVIDIA's wheel in build/venv, or else the system.
file(GLOB nccl_wheel ${PROJECT_SOURCE_DIR}/build/venv/lib/python*/site-packages/nvidia/nccl)
find_path(NCCL_INCLUDE_DIR nccl.h HINTS ${nccl_wheel} ${CUDAToolkit_LIBRARY_ROOT} PATH_SUFFIXES include REQUIRED)
find_library(NCCL_LIBRARY NAMES libnccl.so.2 HINTS ${nccl_wheel} ${CUDAToolkit_LIBRARY_ROOT} PATH_SUFFIXES lib REQUIRED)
add_library(nccl SHARED IMPORTED)
set_target_properties(nccl PROPERTIES IMPORTED_LOCATION ${NCCL_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${NCCL_INCLUDE_DIR})
