add_executable(learn_bench EXCLUDE_FROM_ALL main.cpp baseline.cpp)
target_link_libraries(learn_bench PRIVATE misstep_learn)
target_include_directories(learn_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
