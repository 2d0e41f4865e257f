cmake_minimum_required(VERSION 3.25)
project(cohort VERSION 0.1.0 DESCRIPTION "Cooperative GPU algorithms" LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
add_subdirectory(sim)
