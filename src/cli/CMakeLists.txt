find_package(CLI11 REQUIRED)
get_property(modules GLOBAL PROPERTY MISSTEP_MODULES)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)

add_executable(misstep ${sources})
set_target_properties(misstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(misstep PRIVATE ${modules} CLI11::CLI11 spdlog::spdlog)
if(NOT MISSTEP_SANITIZE)
  # libcurl allocates a great deal, so the allocator shows in the cost of a request.
  find_package(mimalloc REQUIRED)
  target_link_libraries(misstep PRIVATE mimalloc)
endif()
target_compile_definitions(misstep PRIVATE MISSTEP_VERSION="${PROJECT_VERSION}")
include(resources.cmake OPTIONAL)
