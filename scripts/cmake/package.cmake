# cmake --install, find_package(misstep) and cpack -G DEB.

# The component "program" is what a user needs, and all that the Debian package holds.
install(TARGETS misstep COMPONENT program)
install(DIRECTORY docs/schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/misstep COMPONENT program)
install(DIRECTORY models configs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program OPTIONAL)

# install_printed(FOLDER FILE ARGUMENTS) installs what `misstep ARGUMENTS` prints. The program writes its own
# manual page and completions from its option parser, so they cannot fall behind it.
function(install_printed folder file arguments)
  set(printed ${PROJECT_BINARY_DIR}/printed/${file})
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:misstep>\" ${arguments} OUTPUT_FILE \"${printed}\"
                                COMMAND_ERROR_IS_FATAL ANY)" COMPONENT program)
  install(FILES ${printed} DESTINATION ${folder} COMPONENT program)
endfunction()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/printed)
install_printed(${CMAKE_INSTALL_MANDIR}/man1 misstep.1 manual)
install_printed(${CMAKE_INSTALL_DATADIR}/bash-completion/completions misstep "completion bash")
install_printed(${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _misstep "completion zsh")
install_printed(${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d misstep.fish "completion fish")

# The component "library" is for C++ programs that use the modules, or add a driver.
get_property(modules GLOBAL PROPERTY MISSTEP_MODULES)
add_library(misstep_library INTERFACE)
add_library(misstep::misstep ALIAS misstep_library)
target_link_libraries(misstep_library INTERFACE ${modules})
set_target_properties(misstep_library PROPERTIES EXPORT_NAME misstep)
# Libraries that were built with sanitizers need them at link time too.
get_directory_property(link_options LINK_OPTIONS)
target_link_options(misstep_library INTERFACE ${link_options})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/misstep)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(misstep-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS misstep_library ${modules} EXPORT misstep-targets COMPONENT library)
install(EXPORT misstep-targets NAMESPACE misstep:: DESTINATION ${package_folder} COMPONENT library)
install(DIRECTORY include/misstep TYPE INCLUDE COMPONENT library)
install(FILES scripts/cmake/misstep-config.cmake scripts/cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/misstep-config-version.cmake
        DESTINATION ${package_folder} COMPONENT library)

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} misstep program /)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The misstep maintainers")
set(CPACK_PACKAGE_DESCRIPTION
"misstep walks a state table as an oracle while it sends a running system
invalid events, repeats, races, interrupted requests and waits, over HTTP or
a socket. It shrinks any divergence to a short sequence that can be replayed.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "graphviz, ca-certificates")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "curl, jq")
include(CPack)
