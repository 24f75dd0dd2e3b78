#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <span>

#include "misstep/learn/table.hpp"

namespace misstep {

enum class PointId : std::uint32_t {};
enum class ResponseId : std::uint32_t {};

struct Observed {
  InputId input{};
  ResponseId response{};

  auto operator<=>(const Observed&) const = default;
};
using Run = std::vector<Observed>;  // one sequence, as it happened

// Each of these saves requests, and is given up only when a run contradicts it.
struct Assumptions {
  bool names_are_states = true;
  std::set<Observed> refusals_with_a_trace;  // any other refusal changes nothing
  // By the state's name. Any other cell always answers alike.
  std::set<std::pair<std::string, InputId>> unsteady;
  std::string start_name;
};

// All runs so far, merged into a graph as far as the assumptions allow. Without names, it is a tree of what
// was accepted, in which a refusal leads back to its own point.
class Observations {
 public:
  struct Position {
    std::uint32_t run = 0;
    std::uint32_t step = 0;
  };
  struct Link {
    InputId input{};
    ResponseId response{};
    std::optional<PointId> to;  // none where nothing is known of what follows
    std::uint32_t samples = 0;
    Position first;
  };
  // Two runs that the assumptions bring to one point, where they got different responses.
  struct Contradiction {
    Run earlier, later;
  };
  // Where a run that is being recorded stands.
  struct Cursor {
    std::uint32_t run = 0;
    std::optional<PointId> point;
  };
  static constexpr PointId root{};

  Observations();

  Cursor begin_run();
  void record(Cursor& cursor, InputId input, const Response& response);
  const Run& run(const Cursor& cursor) const { return runs_[cursor.run]; }

  Assumptions& assumptions() { return assumptions_; }
  // Whether something that the graph has said no longer holds. It is then to be built again.
  bool is_disturbed() const { return disturbed_; }
  const std::optional<Contradiction>& contradiction() const { return contradiction_; }
  void rebuild();

  std::size_t size() const { return points_.size(); }
  const std::string& name(PointId point) const { return points_[point].name; }
  const Response& response(ResponseId id) const { return responses_[id]; }
  // Null also where the input is unsteady, and has not been tried here often enough to be trusted.
  const Link* known(PointId point, InputId input) const;
  std::span<const Link> links(PointId point) const { return points_[point].links; }
  bool is_trusted(PointId point, const Link& link) const;
  Word way_to(PointId point) const;
  std::optional<PointId> follow(PointId from, std::span<const InputId> word) const;
  std::vector<std::pair<Response, std::size_t>> variation(PointId point, InputId input) const;

  // The state's name after a response, and whether the response is taken to change nothing.
  std::string name_after(const std::string& name, ResponseId response) const;
  bool changes_nothing(const std::string& name, Observed observed) const;

 private:
  struct Point {
    std::string name;
    PointId parent{};
    InputId via{};
    std::vector<Link> links;
  };

  ResponseId id_of(const Response& response);
  std::optional<PointId> extend(PointId from, Position position);
  std::optional<PointId> point_after(PointId from, Observed observed);
  void note_conflict(PointId from, Link& link, Position position);

  Indexed<ResponseId, Response> responses_;
  std::map<Response, ResponseId> response_ids_;
  std::deque<Run> runs_;
  Assumptions assumptions_;

  Indexed<PointId, Point> points_;
  std::map<std::string, PointId> points_by_name_;
  std::map<std::pair<PointId, InputId>, std::map<ResponseId, std::size_t>> variations_;
  std::optional<Contradiction> contradiction_;
  bool disturbed_ = false;
};

// A shortest word to which the two points are known to respond differently: empty where their names differ,
// and nothing where no difference is known.
std::optional<Word> telling_word(const Observations& observations, PointId left, PointId right);

// The table of the first `most_states` states. `state_at` gives the point that stands for a point's state,
// or nothing where that is not yet known.
LearnedTable table_of(const Observations& observations, std::size_t inputs, std::size_t most_states,
                      const std::function<std::optional<PointId>(PointId)>& state_at);

}  // namespace misstep
