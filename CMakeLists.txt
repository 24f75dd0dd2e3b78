cmake_minimum_required(VERSION 3.25)
project(misstep VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Fuzzes a live system against its state table, and shrinks what it finds")

option(BUILD_TESTING "Build the tests and benchmarks" ON)
option(MISSTEP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(GNUInstallDirs)
include(scripts/cmake/toolchain.cmake)
include(scripts/cmake/dependencies.cmake)
include(scripts/cmake/modules.cmake)

# Each module names the ones below it, so that the build enforces the direction of dependencies.
misstep_module(core src/core USES fmt::fmt HIDES Boost::json OpenSSL::Crypto PkgConfig::fyaml)
misstep_module(expr src/expr USES core HIDES PkgConfig::re2)
misstep_module(model src/model USES expr)
misstep_module(formats src/formats USES model HIDES csv PkgConfig::md4c PkgConfig::re2)
misstep_module(oracle src/oracle USES model)
misstep_module(generate src/generate USES model HIDES rapidcheck)
misstep_module(plan src/plan USES model)
misstep_module(shrink src/shrink USES model HIDES rapidcheck)
misstep_module(config src/config USES formats HIDES PkgConfig::re2)
misstep_module(report src/report USES model HIDES Boost::filesystem)
misstep_module(reproduce src/reproduce USES config report)
misstep_module(execute src/execute USES config oracle HIDES Boost::headers spdlog::spdlog)
misstep_module(campaign src/campaign USES execute generate shrink reproduce HIDES Boost::headers spdlog::spdlog)
misstep_module(learn src/learn USES execute generate HIDES spdlog::spdlog)

misstep_module(http drivers/http USES core HIDES CURL::libcurl)
misstep_module(socket drivers/socket USES core HIDES OpenSSL::SSL PkgConfig::re2)
misstep_module(exec drivers/exec USES core HIDES Boost::filesystem)
misstep_module(shop src/shop USES core)

if(MISSTEP_SANITIZE)  # these think hard, and unoptimised they would take most of the tests' time
  target_compile_options(misstep_generate PRIVATE -O1)
  target_compile_options(misstep_shrink PRIVATE -O1)
endif()

add_subdirectory(src/cli)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

include(scripts/cmake/package.cmake OPTIONAL)
