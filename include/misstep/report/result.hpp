#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "misstep/core/time.hpp"
#include "misstep/core/value.hpp"
#include "misstep/model/fault_kind.hpp"

// What a run found, as one value from which every report is written. It holds names and masked text only,
// so that it can be stored, merged and shown without the model or the config.
namespace misstep {

inline constexpr int format_version = 1;

struct ExchangeEvidence {
  std::string role;     // "create", "observe", "advance" and so on, or the call in words: "refund(amount: 5)"
  bool judged = false;  // the step's own call, as against a request around it
  std::string request;
  std::string reply;
  std::string told;  // "accepted", "refused", "busy", "unknown", "broken off" and so on
  Duration sent{};   // from the start of the sequence
  Duration received{};
  std::optional<std::size_t> call;  // in a race: which of its calls, from 1, as the reasons count them
};

struct StepEvidence {
  std::string kind;  // "call", "wait", "interrupt" or "race"
  std::string text;  // the step in words
  std::vector<std::string> events;
  std::string from;  // the model's state of the step's entity; "a or b" where several are possible
  std::string to;    // empty at the failing step
  Duration began{};  // from the start of the sequence
  Duration ended{};
  std::vector<ExchangeEvidence> exchanges;
};

struct ModelLine {
  std::string file;
  int line = 0;
  std::string text;
};

struct Finding {
  std::string id;  // a slug, unique in its run
  FaultKind kind = FaultKind::error;
  // The cell. Findings with the same cell and kind are the same, across runs too.
  std::string state;
  std::string event;  // or a timer's name, or a gauge's

  Value steps;  // as in the file: a list, with loops folded
  std::string expected;
  std::string actual;
  std::vector<std::string> reasons;  // for a race: why each order fails
  ModelLine model_line;
  std::vector<ExchangeEvidence> preparation;  // setup and create
  std::vector<StepEvidence> evidence;         // one for each step, loops written out; the last one fails

  bool shrunk = false;
  std::size_t original_length = 0;
  int reproduced = 0;  // in this many of
  int tries = 0;       // this many runs of exactly these steps
  std::uint64_t seen = 1;
  std::string first_seen;  // timestamps
  std::string last_seen;
  bool known = false;  // under --known

  std::string script;       // the text of the script that reproduces it; not in report.json
  std::string script_name;  // "ID.sh"; empty where there is none
};

// Where a finding is, from its run's folder: "findings/ID.yaml".
std::string finding_file_name(const Finding& finding);

// One for each state and event, as a character so that a large table stays small in report.json.
enum class CellMark : char {
  valid_unreached = 'v',
  valid_covered = 'V',
  invalid_unreached = 'i',
  invalid_covered = 'I',
  unclear_unreached = 'u',
  unclear_sent = 'U',
  skipped = '-',
  failed = 'X',
};

struct Arrow {
  std::uint32_t from = 0;  // indexes in Table::states
  std::uint32_t to = 0;
  std::string label;  // the event's name, or the timer's
  bool covered = false;
};

struct Table {
  std::vector<std::string> states;
  std::vector<std::string> events;
  std::vector<std::uint32_t> starts;
  std::vector<std::string> marks;  // a row for each state, with a CellMark for each event
  std::vector<Arrow> arrows;       // each accepting alternative, and each alternative of a timer
};

// Which of a fixed list of things were covered. Runs of one model are merged by uniting these.
struct CoverageSet {
  // "states", "valid", "invalid", "1-switch", "raced", "interrupted" or "timed"
  std::string name;
  std::vector<bool> covered;
};

std::size_t covered_count(const CoverageSet& set);

// A "?" cell, with what the system did there.
struct Question {
  std::string state;
  std::string event;
  std::string note;
  ModelLine model_line;
  std::map<std::string, std::uint64_t> answers;  // "accepted, state Closed" → how often
};

struct Outage {
  std::string began;  // a timestamp
  Duration at{};      // from the start of the run
  Duration length{};
  std::string cause;
};

// Counts of request durations. Bucket b starts at 2^(b/4) microseconds.
struct Latency {
  std::string event;
  std::map<int, std::uint64_t> buckets;
};

// A point of the charts. A long run keeps a few hundred, further and further apart.
struct Sample {
  struct Percentiles {
    Duration median{};
    Duration p95{};
    Duration p99{};
  };

  Duration at{};                               // from the start of the run
  std::uint64_t requests = 0;                  // so far
  std::uint64_t covered = 0;                   // things covered so far, in all sets
  std::map<std::string, Percentiles> latency;  // by event, since the sample before
  std::map<std::string, double> gauges;
};

struct Result {
  std::string model_name;
  std::string config;  // an absolute path; files name it relative to themselves
  std::string target;
  bool target_given = false;  // by --target, which replay commands then repeat
  std::uint64_t seed = 0;
  std::vector<std::uint64_t> merged_seeds;  // of all the runs, where this is several in one
  std::string began;                        // a timestamp
  Duration elapsed{};
  bool finished = false;
  std::string trouble;  // why too little could be judged, or the run stopped early; usually empty

  std::uint64_t requests = 0;
  std::uint64_t sequences = 0;
  std::uint64_t steps = 0;  // judged ones
  std::uint64_t inconclusive = 0;
  std::uint64_t lost_replies = 0;
  std::uint64_t leftovers = 0;

  Table table;
  std::vector<CoverageSet> coverage;
  std::vector<Finding> findings;
  std::vector<Question> questions;
  std::vector<Outage> outages;
  std::vector<Latency> latency;
  std::vector<Sample> samples;
  // Sentences for the reader: a wait that did not fit in the run, a known finding that no longer reproduces.
  std::vector<std::string> notes;
};

// The --target of the run's replay commands; empty where they need none.
std::string replay_target(const Result& result);

// Each one's number is its exit code.
enum class Conclusion { nothing_found = 0, findings = 1, too_little_judged = 3 };

// Findings that are `known` do not count.
Conclusion conclusion_of(const Result& result);

}  // namespace misstep
