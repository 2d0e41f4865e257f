# The program that every consumer builds: for a GPU if LANGUAGE is CUDA, and else for the simulator.
if(LANGUAGE STREQUAL "CUDA")
  # [cuda]
  add_executable(sum sum.cu)
  target_link_libraries(sum PRIVATE cohort::cohort)
  # [cuda]
else()
  # [sim]
  add_executable(sum sum.cu)
  set_source_files_properties(sum.cu PROPERTIES LANGUAGE CXX)
  target_link_libraries(sum PRIVATE cohort::sim)
  # [sim]

  # [checks]
  add_executable(faults faults.cu)
  set_source_files_properties(faults.cu PROPERTIES LANGUAGE CXX)
  target_link_libraries(faults PRIVATE cohort::sim_checks)
  # [checks]
endif()
