# The pkg-config files. Their paths start from their own folder, so an installation can be moved.
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX}/)
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX}/ ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH prefix_to_lib ${CMAKE_INSTALL_PREFIX}/ ${CMAKE_INSTALL_FULL_LIBDIR})

set(modules cohort)
if(COHORT_SIMULATOR)
  list(APPEND modules cohort-sim cohort-sim-checks)
  list(JOIN sim_checks_compile_options " " checks_cflags)
endif()
if(COHORT_C_LIBRARY)
  set(c_libraries [[-L${libdir} -lcohort]])
endif()

foreach(module IN LISTS modules)
  configure_file(cmake/${module}.pc.in ${module}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${module}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
