# libcohort. It needs no CUDA to build: the driver and the compilers are loaded on first use.
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS ../include/* ../sim/include/* jit/*)
add_custom_command(
  OUTPUT embedded_headers.cpp
  COMMAND ${CMAKE_COMMAND} -Droot=${PROJECT_SOURCE_DIR} -Doutput=embedded_headers.cpp -P
          ${CMAKE_CURRENT_SOURCE_DIR}/embed_headers.cmake
  DEPENDS embed_headers.cmake ${headers}
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(cohort_c SHARED embedded_headers.cpp ${sources})
add_library(cohort::c ALIAS cohort_c)
set_target_properties(cohort_c PROPERTIES OUTPUT_NAME cohort EXPORT_NAME c SOVERSION 0 CXX_VISIBILITY_PRESET hidden
                                          VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(cohort_c PRIVATE . src INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(cohort_c PRIVATE COHORT_SIMULATOR COHORT_VERSION="${PROJECT_VERSION}")

# All of the simulator's runtime goes in, because the programs that are compiled for it call it here.
target_link_libraries(cohort_c PRIVATE cohort_headers $<LINK_LIBRARY:WHOLE_ARCHIVE,cohort_sim_runtime>
                                       fmt::fmt-header-only nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
