find_package(Threads REQUIRED)

add_executable(mutant_server mutant_server.cpp)
target_link_libraries(mutant_server PRIVATE mutants Boost::headers Threads::Threads)

add_executable(rapidcheck_peer rapidcheck_peer.cpp)
target_link_libraries(rapidcheck_peer PRIVATE misstep_core rapidcheck CURL::libcurl)
