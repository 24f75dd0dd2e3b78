#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <mutex>
#include <thread>

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "misstep/core/value.hpp"
#include "mutant.hpp"

// mutant_server SEED CUT_OFF
// serves one mutant on loopback, and prints a line of JSON that describes it. It ends when its input
// does, or at the request after CUT_OFF, and prints how many requests came.
namespace misstep::mutants {
namespace {

namespace http = boost::beast::http;
using boost::asio::ip::tcp;

// Seeds in a row go through every pair of a kind and a shape, and hide the state in a quarter of the pairs.
Mutant mutant_of(std::uint64_t seed) {
  constexpr std::array sets{"broad", "narrow", "fresh", "blind"};
  constexpr std::uint64_t first_seed = 30'001;
  constexpr std::uint64_t seeds_a_set = 10'000;
  const std::vector<FaultKindMaker> kinds = kinds_in(sets.at((seed - first_seed) / seeds_a_set));
  const std::size_t shape = seed % shapes().size();
  const std::size_t kind = seed / shapes().size() % kinds.size();
  return make_mutant(shapes()[shape], kinds[kind], (shape + kind) % 4 == 0, seed);
}

Value description(const Mutant& mutant, std::uint16_t port) {
  if (mutant.shortest == 0) return {};
  Value::List rows;
  for (const std::vector<int>& row : mutant.table.next)
    rows.emplace_back(Value::List(row.begin(), row.end()));
  return Value::Object{{"port", int{port}},
                       {"kind", mutant.kind},
                       {"shape", mutant.table.shape},
                       {"state", mutant.table.blind ? "hidden" : "shown"},
                       {"shortest", mutant.shortest},
                       {"next", rows},
                       {"model", model_yaml(mutant.table)}};
}

class Things {
 public:
  Things(Mutant mutant, std::uint64_t cut_off) : mutant_(std::move(mutant)), cut_off_(cut_off) {}

  void count_request() {
    if (++requests_ > cut_off_) finish();
  }

  // Other threads may be blocked on their sockets, so nothing is unwound.
  [[noreturn]] void finish() const {
    fmt::print("{}\n", requests_.load());
    std::fflush(stdout);
    std::_Exit(0);
  }

  // POST /things, POST /things/ID/eN and DELETE /things/ID.
  std::pair<int, Value> answer(http::verb method, std::string_view path) {
    const std::scoped_lock lock(mutex_);
    const std::vector<std::string_view> parts = split(path, '/');
    if (method == http::verb::delete_) return {200, Value::Object{}};
    if (parts.size() == 2) {
      things_.emplace_back();
      return {201, Value::Object{{"id", things_.size() - 1}}};
    }
    Behaviour& thing = things_.at(std::stoul(std::string(parts.at(2))));
    thing = mutant_.step(thing, std::stoi(std::string(parts.at(3).substr(1))));
    if (mutant_.table.blind) return {thing.status, Value::Object{}};
    return {thing.status, Value::Object{{"state", fmt::format("s{}", thing.state)}}};
  }

 private:
  const Mutant mutant_;
  const std::uint64_t cut_off_;
  std::atomic<std::uint64_t> requests_ = 0;
  std::mutex mutex_;
  std::vector<Behaviour> things_;
};

void converse(tcp::socket socket, Things& things) {
  boost::beast::flat_buffer buffer;
  boost::system::error_code error;
  while (!error) {
    http::request_parser<http::empty_body> parser;
    http::read(socket, buffer, parser, error);
    if (parser.got_some()) things.count_request();  // one that is broken off counts too
    if (error) return;
    const auto [status, body] = things.answer(parser.get().method(), parser.get().target());
    http::response<http::string_body> response(static_cast<http::status>(status), 11, to_json(body));
    response.prepare_payload();
    http::write(socket, response, error);
  }
}

[[noreturn]] void serve(std::uint64_t seed, std::uint64_t cut_off) {
  boost::asio::io_context context;
  tcp::acceptor acceptor(context, {boost::asio::ip::address_v4::loopback(), 0});
  const Mutant mutant = mutant_of(seed);
  Things things(mutant, cut_off);
  fmt::print("{}\n", to_json(description(mutant, acceptor.local_endpoint().port())));
  std::fflush(stdout);
  std::thread([&] {
    while (true) std::thread(converse, acceptor.accept(), std::ref(things)).detach();
  }).detach();
  while (std::getchar() != EOF) continue;
  things.finish();
}

}  // namespace
}  // namespace misstep::mutants

int main(int count, char** arguments) {
  if (count != 3) {
    fmt::print(stderr, "usage: mutant_server SEED CUT_OFF\n");
    return 2;
  }
  misstep::mutants::serve(std::stoull(arguments[1]), std::stoull(arguments[2]));
}
