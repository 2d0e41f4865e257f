# cohort::sim_checks: the simulator, reporting misaligned accesses and host pointers too. sim/src/alignment.cpp says
# what the linker's options do.
set(sim_checks_compile_options -DCOHORT_SIM_CHECKS -fsanitize=alignment)
set(sim_checks_link_option -Wl)
foreach(handler IN ITEMS type_mismatch_v1 alignment_assumption)
  string(APPEND sim_checks_link_option ,--wrap=__ubsan_handle_${handler},--wrap=__ubsan_handle_${handler}_abort)
endforeach()

add_library(cohort_sim_checks INTERFACE)
add_library(cohort::sim_checks ALIAS cohort_sim_checks)
set_target_properties(cohort_sim_checks PROPERTIES EXPORT_NAME sim_checks)
target_link_libraries(cohort_sim_checks INTERFACE cohort_sim)
target_compile_options(cohort_sim_checks INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${sim_checks_compile_options}>")
# Without optimisation, Clang would otherwise copy a vector in two halves, which never fault.
target_compile_options(cohort_sim_checks INTERFACE "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-mllvm -fast-isel=false>")
target_link_options(cohort_sim_checks INTERFACE ${sim_checks_link_option})
