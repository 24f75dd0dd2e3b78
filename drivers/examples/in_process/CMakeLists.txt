cmake_minimum_required(VERSION 3.25)
project(breaker CXX)

find_package(misstep REQUIRED)
find_package(Catch2 2.13 REQUIRED)

add_executable(breaker_test breaker_test.cpp)
target_link_libraries(breaker_test PRIVATE misstep::misstep Catch2::Catch2WithMain)
target_compile_definitions(breaker_test PRIVATE BREAKER_CONFIG="${PROJECT_SOURCE_DIR}/breaker.yaml")
