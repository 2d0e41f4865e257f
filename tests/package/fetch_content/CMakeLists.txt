cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES ${LANGUAGE})

# [get]
include(FetchContent)
FetchContent_Declare(cohort URL ${COHORT_ARCHIVE})
FetchContent_MakeAvailable(cohort)
# [get]

include(../program.cmake)
