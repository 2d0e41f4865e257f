# Makes the users of a target compile CUDA as C++20. The way depends on the CMake that builds them, so the installed
# package decides afresh.
function(cohort_require_cuda_20 target)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    # Debian 12 has CMake 3.25.1, which does not know that nvcc has C++20.
    target_compile_options(${target} INTERFACE $<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>>)
  else()
    target_compile_features(${target} INTERFACE $<BUILD_INTERFACE:$<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_20>>)
  endif()
endfunction()
