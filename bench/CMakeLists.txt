# Built on request: cmake --build build --target mutants_bench, and so on.
file(GLOB benchmarks CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(benchmark ${benchmarks})
  get_filename_component(folder ${benchmark} DIRECTORY)
  add_subdirectory(${folder} EXCLUDE_FROM_ALL)
endforeach()
