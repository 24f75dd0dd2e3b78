#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "misstep/core/id.hpp"

namespace misstep {

// An event with one choice of its arguments.
enum class InputId : std::uint32_t {};
using Word = std::vector<InputId>;

// What the system does with one input.
struct Response {
  enum class Kind {
    accepted,
    refused,
    unsendable,  // its request lacks a value here, so nothing happened
    // Nothing is known of what follows any of these:
    disconnected,  // the state died with its connection
    failed,        // an error, or no reply time after time
    varies,
    unexplored,
  };

  Kind kind = Kind::unexplored;
  std::string state;   // what the system calls its state afterwards; empty where it does not say
  std::string output;  // as JSON; empty where there is none. Where it failed: how.

  bool is_verdict() const { return kind <= Kind::refused; }
  bool goes_on() const { return kind <= Kind::unsendable; }
  auto operator<=>(const Response&) const = default;
};

// "accepted, state paid, output 5"
std::string to_text(const Response& response);

// A deterministic table. State 0 is the start, and the others follow in the order of their distance from it.
struct LearnedTable {
  struct Cell {
    Response response;
    StateId to{};  // where the response goes on

    bool operator==(const Cell&) const = default;
  };
  struct Row {
    std::string shown;  // what the system calls this state, if anything
    Word way;           // a shortest one
    Indexed<InputId, Cell> cells;

    bool operator==(const Row&) const = default;
  };
  struct Variation {
    StateId state{};
    InputId input{};
    std::vector<std::pair<Response, std::size_t>> counts;
  };

  Indexed<StateId, Row> rows;
  std::vector<Variation> variations;  // the evidence for each cell that varies
};

// A state has no name where it was reached without the system showing one. Where it behaves exactly like
// a named state, it is that state.
LearnedTable without_nameless_twins(const LearnedTable& table);

}  // namespace misstep
