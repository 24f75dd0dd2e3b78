#include "stream.hpp"

#include <utility>

#include <boost/asio/connect.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/write.hpp>
#include <fmt/core.h>

#include "../common/problems.hpp"
#include "../common/system.hpp"

namespace misstep::drivers {
namespace {

namespace asio = boost::asio;

asio::ssl::context make_tls_context(const Endpoint::Tls& files) {
  require_tls_files(files);
  asio::ssl::context tls(asio::ssl::context::tls_client);
  tls.set_verify_mode(files.verify ? asio::ssl::verify_peer : asio::ssl::verify_none);
  tls.set_password_callback([](std::size_t /*size*/, auto /*purpose*/) { return std::string(); });
  // As in libcurl, an authority that is trusted need not be a root.
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(tls.native_handle()), X509_V_FLAG_PARTIAL_CHAIN);
  try {
    if (const std::string authorities = authorities_file(files); authorities.empty()) {
      tls.set_default_verify_paths();
    } else {
      tls.load_verify_file(authorities);
    }
    if (!files.cert.empty()) {
      tls.use_certificate_chain_file(files.cert);
      tls.use_private_key_file(files.key.empty() ? files.cert : files.key, asio::ssl::context::pem);
    }
  } catch (const boost::system::system_error& error) {
    throw InputError({}, fmt::format("a file named under `tls` cannot be used: {}", error.code().message()),
                     "each must be in PEM form, and the key must be the certificate's, with no password");
  }
  return tls;
}

void expect_host(SSL* session, const std::string& host) {
  const bool is_address = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1;
  if (is_address) return;
  SSL_set1_host(session, host.c_str());
  SSL_set_tlsext_host_name(session, host.c_str());
}

}  // namespace

Route::Route(asio::io_context& loop, Endpoint target) : context(loop), endpoint(std::move(target)) {
  if (endpoint.scheme == Endpoint::Scheme::tls) tls = make_tls_context(endpoint.tls);
  if (endpoint.scheme != Endpoint::Scheme::unix_socket) return;
  if (endpoint.path.size() >= sizeof(sockaddr_un::sun_path)) {
    throw InputError({}, fmt::format("the socket's path '{}' is too long", endpoint.path),
                     fmt::format("the system allows {} bytes", sizeof(sockaddr_un::sun_path) - 1));
  }
  addresses.emplace_back(asio::local::stream_protocol::endpoint(endpoint.path));
}

template <typename Next>
auto Stream::then(Next next) {
  return [self = shared_from_this(), next](const Error& error, const auto&... results) {
    if (self->listener_ == nullptr) return;
    if (error) return self->lose(error);
    next(results...);
  };
}

void Stream::connect() {
  if (route_.addresses.empty()) return look_up();
  dial();
}

void Stream::look_up() {
  resolver_.emplace(route_.context)
      .async_resolve(route_.endpoint.host, std::to_string(route_.endpoint.port),
                     asio::ip::tcp::resolver::numeric_service,
                     then([this](const asio::ip::tcp::resolver::results_type& found) {
                       route_.addresses.clear();
                       for (const auto& entry : found) route_.addresses.emplace_back(entry.endpoint());
                       dial();
                     }));
}

void Stream::dial() {
  asio::async_connect(socket_, route_.addresses, then([this](const auto& /*address*/) {
                        if (is_turned_back()) return dial_again();
                        const int on = 1;
                        setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
                        if (route_.tls) return shake_hands();
                        begin();
                      }));
}

// Where a Unix socket's backlog is full, connect() says "try again", which Asio takes for "under way" and
// then for success.
bool Stream::is_turned_back() const {
  Error no_peer;
  if (route_.endpoint.scheme == Endpoint::Scheme::unix_socket) socket_.remote_endpoint(no_peer);
  return no_peer.failed();
}

// As TCP does by itself, until the listener's timeout.
void Stream::dial_again() {
  pause_.emplace(route_.context, std::chrono::milliseconds(5)).async_wait(then([this] { dial(); }));
}

void Stream::shake_hands() {
  tls_.emplace(socket_, *route_.tls);
  expect_host(tls_->native_handle(), route_.endpoint.host);
  tls_->async_handshake(asio::ssl::stream_base::client, then([this] { begin(); }));
}

void Stream::begin() {
  is_connected_ = true;
  listener_->on_connected();
  read();
}

void Stream::read() {
  if (listener_ == nullptr) return;
  auto handler = then([this](std::size_t count) {
    listener_->on_bytes({incoming_.data(), count});
    read();
  });
  if (tls_) return tls_->async_read_some(asio::buffer(incoming_), std::move(handler));
  socket_.async_read_some(asio::buffer(incoming_), std::move(handler));
}

void Stream::write(std::string_view bytes) {
  outgoing_ = bytes;
  // A failed write is left for the read to report, after any last words of the target.
  auto handler = [self = shared_from_this()](const Error& error, std::size_t /*count*/) {
    if (!error && self->listener_ != nullptr) self->listener_->on_written();
  };
  if (tls_) return asio::async_write(*tls_, asio::buffer(outgoing_), std::move(handler));
  asio::async_write(socket_, asio::buffer(outgoing_), std::move(handler));
}

void Stream::close(bool reset) {
  listener_ = nullptr;
  if (resolver_) resolver_->cancel();
  if (!socket_.is_open()) return;
  if (reset) reset_on_close(socket_.native_handle());
  socket_.close();
}

void Stream::lose(const Error& error) {
  const Endpoint& target = route_.endpoint;
  const long verdict = tls_ && target.tls.verify ? SSL_get_verify_result(tls_->native_handle()) : X509_V_OK;
  Loss loss{std::string(closed_problem)};
  if (verdict != X509_V_OK) {
    loss = {untrusted_problem(X509_verify_cert_error_string(verdict)), true};
  } else if (tls_ && is_certificate_alert(error.message())) {
    loss = {turned_away_problem(error.message()), true};
  } else if (!is_connected_) {
    loss.problem = fmt::format("cannot connect to {}: {}", target.text, error.message());
    if (target.scheme != Endpoint::Scheme::unix_socket) route_.addresses.clear();
  }
  Listener* listener = listener_;
  close(false);
  listener->on_lost(loss);
}

}  // namespace misstep::drivers
