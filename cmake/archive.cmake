# cpack packs all that `cmake --install` would install.
set(CPACK_GENERATOR TGZ)
string(TOLOWER cohort-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
include(CPack)

# CPack's archive of the source would hold every build folder. `git archive` makes a clean one.
file(REMOVE ${CPACK_SOURCE_OUTPUT_CONFIG_FILE})
