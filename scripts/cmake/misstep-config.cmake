# What find_package(misstep) reads. It gives the target misstep::misstep.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/misstep-targets.cmake)
