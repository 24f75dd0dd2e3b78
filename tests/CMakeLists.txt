find_package(Catch2 2.13 REQUIRED)

add_library(test_main STATIC support/main.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2 rapidcheck rapidcheck_catch)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_main INTERFACE MISSTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(test_main PUBLIC -O0)

# One Catch2 program for each folder, which mirrors a module.
get_property(modules GLOBAL PROPERTY MISSTEP_MODULES)
foreach(folder core expr model formats oracle generate plan shrink config report reproduce execute
               campaign learn drivers shop)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(${folder}_tests ${sources})
  if(folder STREQUAL drivers)
    set(needed misstep_http misstep_socket misstep_exec OpenSSL::SSL)
  else()
    set(needed misstep_${folder} misstep_formats)
  endif()
  foreach(library ${needed})
    target_link_libraries(${folder}_tests PRIVATE $<TARGET_NAME_IF_EXISTS:${library}>)
  endforeach()
  target_link_libraries(${folder}_tests PRIVATE test_main)
  # Each file is a test of its own, so that the long ones run side by side. Tests that go over the
  # same code with many seeds would take minutes under the sanitizers, and run only without them.
  list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME ${folder}/${name} COMMAND ${folder}_tests --filenames-as-tags --warn NoTests
             "[#${name}]$<$<BOOL:${MISSTEP_SANITIZE}>:~[many-seeds]>")
    set_tests_properties(${folder}/${name} PROPERTIES LABELS unit ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 600)
  endforeach()
endforeach()
# The longest go first, or one core would wait for them at the end.
set_tests_properties(campaign/restart_test campaign/planted_faults_test shrink/shrink_test PROPERTIES COST 100)

# Each Python file drives the built program as a user would.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
foreach(script ${scripts})
  get_filename_component(folder ${script} DIRECTORY)
  add_test(NAME ${script} COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${script} PROPERTIES LABELS ${folder} TIMEOUT 600 ENVIRONMENT
    "MISSTEP=$<TARGET_FILE:misstep>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support")
endforeach()
