cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES ${LANGUAGE})

# [get]
add_subdirectory(${COHORT_CHECKOUT} cohort)
# [get]

include(../program.cmake)
