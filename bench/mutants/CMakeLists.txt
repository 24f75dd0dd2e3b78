add_library(mutants STATIC tables.cpp mutant.cpp hunt.cpp informed.cpp
  tuning_faults.cpp mistakes.cpp histories.cpp broad_faults.cpp narrow_faults.cpp fresh_faults.cpp
  blind_faults.cpp)
target_include_directories(mutants PUBLIC . ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(mutants PUBLIC misstep_campaign spdlog::spdlog)

add_executable(mutants_bench main.cpp)
target_link_libraries(mutants_bench PRIVATE mutants)
