cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES ${LANGUAGE})

# [get]
include(FetchContent)
FetchContent_Declare(cohort GIT_REPOSITORY ${COHORT_REPOSITORY} GIT_TAG main)
FetchContent_MakeAvailable(cohort)
# [get]

include(../program.cmake)
