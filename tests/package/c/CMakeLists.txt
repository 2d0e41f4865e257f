cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C)

# [c]
find_package(cohort 0.1 REQUIRED COMPONENTS c)
add_executable(segment_sums segment_sums.c)
target_link_libraries(segment_sums PRIVATE cohort::c)
# [c]

add_executable(sort sort.c)
target_link_libraries(sort PRIVATE cohort::c)
