#pragma once

#include <memory>

#include "misstep/core/driver.hpp"

namespace boost::asio {
class io_context;
}

namespace misstep {

// The drivers that come with misstep. Each throws InputError for an endpoint that can never work,
// such as one whose certificate file is missing.
std::unique_ptr<Driver> make_http_driver(boost::asio::io_context& context, const Endpoint& endpoint);
std::unique_ptr<Driver> make_socket_driver(boost::asio::io_context& context, const Endpoint& endpoint);
std::unique_ptr<Driver> make_exec_driver(boost::asio::io_context& context, const Endpoint& endpoint);

// Runs each request's `command`: the status is its exit code, and the body its output.
std::unique_ptr<Driver> make_command_driver(boost::asio::io_context& context, const Endpoint& endpoint);

}  // namespace misstep
