cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES ${LANGUAGE})

# [get]
find_package(cohort 0.1 REQUIRED)
# [get]

include(../program.cmake)
