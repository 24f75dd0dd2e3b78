// HTTPS and tls://, with certificates that the openssl program makes for the run.
#include <filesystem>

#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <unistd.h>

#include "targets.hpp"

namespace misstep::testing {
namespace {

// Each certificate is signed by itself, and so is its own authority, except "issued".
class Certificates {
 public:
  Certificates() {
    std::filesystem::create_directories(folder_);
    for (const char* name : {"server", "client"}) {
      const std::string command = fmt::format(
          "cd '{0}' && openssl req -x509 -newkey ed25519 -nodes -subj /CN={1} -keyout {1}.key -out {1}.pem "
          "-addext subjectAltName=IP:127.0.0.1 2>/dev/null",
          folder_.string(), name);
      REQUIRE(std::system(command.c_str()) == 0);
    }
    const std::string command = fmt::format(
        "cd '{}' && openssl req -x509 -key server.key -subj /CN=issued -CA client.pem -CAkey client.key "
        "-out issued.pem -addext subjectAltName=IP:127.0.0.1 2>/dev/null",
        folder_.string());
    REQUIRE(std::system(command.c_str()) == 0);
  }
  Certificates(const Certificates&) = delete;
  Certificates& operator=(const Certificates&) = delete;
  ~Certificates() { std::filesystem::remove_all(folder_); }

  static std::string file(const std::string& name) {
    static const Certificates made;
    return made.folder_ / name;
  }

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / fmt::format("misstep-tls-{}", getpid());
};

Endpoint::Tls trusting() {
  return {.ca = Certificates::file("server.pem")};
}

template <typename Plain>
struct Secure : Plain {
  explicit Secure(const Endpoint::Tls& tls, const std::string& host_name = "127.0.0.1") : host(host_name) {
    SSL_CTX_use_certificate_chain_file(settings.get(), Certificates::file("server.pem").c_str());
    SSL_CTX_use_PrivateKey_file(settings.get(), Certificates::file("server.key").c_str(), SSL_FILETYPE_PEM);
    const auto make = std::is_same_v<Plain, Lines> ? make_socket_driver : make_http_driver;
    this->driver = make(this->context,
                        {.scheme = Endpoint::Scheme::tls, .host = host, .port = this->port(), .tls = tls});
  }

  Request ask(const std::string& word) const {
    Request asked = Plain::ask(word);
    asked.url.replace(0, std::string_view("http://127.0.0.1").size(), "https://" + host);
    return asked;
  }

  void demand_client_certificate() {
    SSL_CTX_load_verify_file(settings.get(), Certificates::file("client.pem").c_str());
    SSL_CTX_set_verify(settings.get(), SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  }

  Peer& exchange() {
    const Call& call = this->send(ask("ping"));
    Peer& peer = this->accept();
    REQUIRE(peer.shake_hands(settings.get()));
    this->answer(this->hear_on(peer), "pong");
    REQUIRE(this->reply_to(call).body == "pong");
    return peer;
  }

  std::string failure() {
    const Call& call = this->send(ask("ping"));
    this->accept().shake_hands(settings.get());
    CHECK(this->reply_to(call).fate == Fate::unusable);
    return call.reply->problem;
  }

  std::string host;
  std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> settings{SSL_CTX_new(TLS_server_method()), SSL_CTX_free};
};

}  // namespace

TEMPLATE_TEST_CASE("a certificate must be trusted and name the host, unless verification is off", "",
                   HttpWithoutBody, Lines) {
  Secure<TestType>(trusting()).exchange();
  CHECK_THAT(Secure<TestType>({}).failure(), Catch::Contains("not trusted") && Catch::Contains("ca: FILE"));
  CHECK_THAT(Secure<TestType>(trusting(), "localhost").failure(), Catch::Contains("not trusted"));
  Secure<TestType>({.verify = false}, "localhost").exchange();
}

TEMPLATE_TEST_CASE("what is trusted need not be a root", "", HttpWithoutBody, Lines) {
  Secure<TestType> target({.ca = Certificates::file("issued.pem")});
  SSL_CTX_use_certificate_chain_file(target.settings.get(), Certificates::file("issued.pem").c_str());
  target.exchange();
}

TEMPLATE_TEST_CASE("SSL_CERT_FILE stands in for `ca`", "", HttpWithoutBody, Lines) {
  setenv("SSL_CERT_FILE", trusting().ca.c_str(), 1);
  Secure<TestType>({}).exchange();
  unsetenv("SSL_CERT_FILE");
}

TEMPLATE_TEST_CASE("a client certificate is shown, and the lack of one is explained", "", HttpWithoutBody,
                   Lines) {
  Endpoint::Tls tls = trusting();
  Secure<TestType> without(tls);
  without.demand_client_certificate();
  CHECK_THAT(without.failure(), Catch::Contains("cert: FILE"));

  tls.cert = Certificates::file("client.pem");
  tls.key = Certificates::file("client.key");
  Secure<TestType> with(tls);
  with.demand_client_certificate();
  with.exchange();
}

TEST_CASE("a key that is not the certificate's is named as the cause") {
  const Endpoint::Tls tls{.cert = Certificates::file("client.pem"), .key = Certificates::file("server.key")};
  CHECK_THROWS_WITH(Secure<Lines>(tls), Catch::Contains("under `tls`"));
  Secure<HttpWithoutBody> https(tls);
  const Reply& reply = https.reply_to(https.send(https.ask("ping")));
  CHECK(reply.fate == Fate::unusable);
  CHECK_THAT(reply.problem, Catch::Contains("under `tls`"));
}

TEMPLATE_TEST_CASE("requests are held, stalled and cut inside TLS too", "", HttpWithoutBody, HttpWithBody,
                   Lines) {
  Secure<TestType> target(trusting());
  Peer& peer = target.exchange();

  const Call& held = target.hold(target.ask("held"));
  target.run_until([&] { return held.release != nullptr; });
  CHECK_FALSE(peer.read_for_a_moment().ends_with(TestType::request_end));
  held.release();
  peer.read_through(TestType::request_end);
  target.answer({&peer}, "released");
  CHECK(target.reply_to(held).body == "released");

  const Call& stalled = target.break_off(target.ask("stalled"), {Break::Kind::stalled, moment});
  const Heard heard = target.hear_on(peer);
  target.answer(heard, heard.word);
  CHECK(target.reply_to(stalled).body == "stalled");

  const Call& cut = target.break_off(target.ask("cut"), {Break::Kind::half_sent});
  CHECK_FALSE(peer.read_to_end().ends_with(TestType::request_end));
  CHECK(target.reply_to(cut).fate == Fate::broken_off);
}

}  // namespace misstep::testing
