# The installed package. The simulator has an export set of its own, so that a CUDA-only user needs no Boost.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cohort)
install(DIRECTORY include/ TYPE INCLUDE)
install(TARGETS cohort_headers cohort_cuda EXPORT cohort-cuda-targets)
install(EXPORT cohort-cuda-targets NAMESPACE cohort:: DESTINATION ${package_dir})

if(COHORT_SIMULATOR)
  # Its stand-ins for CUDA's headers must stay off the include path of CUDA builds.
  set(sim_include_dir ${CMAKE_INSTALL_INCLUDEDIR}/cohort-sim)
  install(DIRECTORY sim/include/ DESTINATION ${sim_include_dir})
  install(TARGETS cohort_sim cohort_sim_runtime EXPORT cohort-sim-targets INCLUDES DESTINATION ${sim_include_dir})
  install(TARGETS cohort_sim_checks EXPORT cohort-sim-targets)
  install(EXPORT cohort-sim-targets NAMESPACE cohort:: DESTINATION ${package_dir})
endif()

if(COHORT_C_LIBRARY)
  install(TARGETS cohort_c EXPORT cohort-c-targets)
  install(EXPORT cohort-c-targets NAMESPACE cohort:: DESTINATION ${package_dir})
endif()

write_basic_package_version_file(cohort-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/cohort-config.cmake cmake/cohort-cuda-standard.cmake
              ${PROJECT_BINARY_DIR}/cohort-config-version.cmake
        DESTINATION ${package_dir})
