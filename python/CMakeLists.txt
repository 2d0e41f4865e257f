# The wheel's contents besides the Python files: the native module, libcohort and the headers.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

# jaxlib ships the headers of XLA's foreign function interface. Nothing links to it.
execute_process(COMMAND ${Python_EXECUTABLE} -c "import jaxlib; print(jaxlib.__path__[0], end='')"
                OUTPUT_VARIABLE jaxlib COMMAND_ERROR_IS_FATAL ANY)

nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS native/module.cpp native/xla.cpp)
target_include_directories(_native SYSTEM PRIVATE ${jaxlib}/include)
target_compile_features(_native PRIVATE cxx_std_20)
target_compile_options(_native PRIVATE -Wall -Wextra -Wshadow)
target_link_libraries(_native PRIVATE cohort::c)
set_target_properties(_native PROPERTIES INSTALL_RPATH $ORIGIN)

# NVIDIA's wheels put NVRTC and nvJitLink there.
set_target_properties(cohort_c PROPERTIES INSTALL_RPATH $ORIGIN/../nvidia/cu13/lib)

install(TARGETS _native cohort_c LIBRARY DESTINATION cohort NAMELINK_SKIP)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include DESTINATION cohort)

# Numba kernels on the simulator compile against these.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/sim/include/ DESTINATION cohort/sim_include)
