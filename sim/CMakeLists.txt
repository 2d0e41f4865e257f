find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS context)
find_package(Threads REQUIRED)

add_library(cohort_sim_runtime STATIC
  src/alignment.cpp
  src/barriers.cpp
  src/block.cpp
  src/builtins.cpp
  src/device.cpp
  src/fibre.cpp
  src/grid.cpp
  src/launch.cpp
  src/memory.cpp
  src/packed.cpp
  src/report.cpp
  src/rounding.cpp
  src/run.cpp
  src/runtime_allocation.cpp
  src/runtime_copies.cpp
  src/runtime_device.cpp
  src/runtime_errors.cpp
  src/runtime_launch.cpp
  src/runtime_streams.cpp
  src/scheduler.cpp
  src/settings.cpp
  src/shared_memory.cpp
  src/special.cpp
  src/warp.cpp
  src/watchdog.cpp
  src/workers.cpp)
set_target_properties(cohort_sim_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(cohort_sim_runtime PUBLIC cxx_std_20)
target_include_directories(cohort_sim_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(cohort_sim_runtime PRIVATE Boost::context Threads::Threads ${CMAKE_DL_LIBS})

# As one unit it builds several times as fast. The checks of alignment stay apart, since only some programs link them.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set_target_properties(cohort_sim_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  set_source_files_properties(src/alignment.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

# Fibres share the scheduler's state without synchronising, and its frames never return, so it is not instrumented.
target_compile_options(cohort_sim_runtime PRIVATE -O2 -fno-sanitize=thread,address -fno-semantic-interposition)

# Pooled threads outlive every launch, so a shared library that holds their code must stay loaded.
target_link_options(cohort_sim_runtime INTERFACE LINKER:-z,nodelete)
