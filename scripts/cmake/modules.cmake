# misstep_module(NAME FOLDER USES modules and public libraries... HIDES private libraries...)
# makes the library misstep_NAME from the sources in FOLDER.
function(misstep_module name folder)
  cmake_parse_arguments(module "" "" "USES;HIDES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_library(misstep_${name} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY MISSTEP_MODULES misstep_${name})
  target_compile_features(misstep_${name} PUBLIC cxx_std_20)
  target_include_directories(misstep_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  list(TRANSFORM module_USES PREPEND misstep_ REGEX "^[a-z]+$")
  target_link_libraries(misstep_${name} PUBLIC ${module_USES} PRIVATE ${module_HIDES})
  # A module's own resources, such as page templates, are set up beside its sources.
  include(${folder}/resources.cmake OPTIONAL)
endfunction()

# misstep_embed(TARGET NAME FILE) writes "NAME.embedded", the text of FILE as a C++ string literal,
# where the sources of TARGET can include it. The program then needs no files beside it.
function(misstep_embed target name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${name}.embedded
       CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/embedded)
endfunction()
