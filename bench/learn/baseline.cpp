#include "baseline.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace misstep::testing {
namespace {

Word operator+(Word left, const Word& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

class LStar {
 public:
  explicit LStar(const Machine& machine) : machine_(machine) {
    for (std::size_t event = 0; event < machine.events; ++event)
      letters_.push_back({static_cast<InputId>(event)});
    columns_ = letters_;
  }

  Lesson run() {
    for (;;) {
      lesson_.table = closed_table();
      const std::optional<Word> counterexample = first_failing_test();
      if (!counterexample) return lesson_;
      for (auto from = counterexample->begin(); from != counterexample->end(); ++from) {
        const Word suffix(from, counterexample->end());
        if (std::ranges::count(columns_, suffix) == 0) columns_.push_back(suffix);
      }
    }
  }

 private:
  using Outputs = std::vector<std::size_t>;

  // The outputs for `suffix`: each is whether it was accepted, and the state where that is shown.
  Outputs ask(const Word& prefix, const Word& suffix) {
    Outputs outputs;
    std::size_t state = 0, node = 0, length = 0;
    bool cached = true;
    for (const InputId input : prefix + suffix) {
      const auto [entry, is_new] =
          asked_.try_emplace(node * machine_.events + index_of(input), asked_.size() + 1);
      node = entry->second;
      cached = cached && !is_new;
      const Machine::Move move = machine_.step(state, index_of(input));
      state = move.to;
      if (++length > prefix.size())
        outputs.push_back((machine_.name ? 2 * state : 0) + (move.status == 200 ? 1 : 0));
    }
    if (!cached) lesson_.requests += length + 2;
    return outputs;
  }

  LearnedTable closed_table() {
    LearnedTable table;
    std::map<std::vector<Outputs>, StateId> states;
    const auto state_of = [&](const Word& way) {
      std::vector<Outputs> row;
      row.reserve(columns_.size());
      for (const Word& column : columns_) row.push_back(ask(way, column));
      const auto [entry, is_new] =
          states.try_emplace(std::move(row), static_cast<StateId>(table.rows.size()));
      if (is_new) table.rows.add({.way = way});
      return entry->second;
    };
    for (const LearnedTable::Row& row : lesson_.table.rows) state_of(row.way);
    state_of({});
    for (StateId state{}; index_of(state) < table.rows.size();
         state = static_cast<StateId>(index_of(state) + 1)) {
      for (const Word& letter : letters_) {
        const StateId to = state_of(table.rows[state].way + letter);
        const std::size_t output = ask(table.rows[state].way, letter).front();
        table.rows[state].cells.add({{output % 2 == 1 ? Response::Kind::accepted : Response::Kind::refused,
                                      machine_.name ? machine_.name(output / 2) : ""},
                                     to});
      }
    }
    return table;
  }

  // Where the table first errs on a word, the word up to there.
  std::optional<Word> failure_in(const Word& word) {
    const Outputs outputs = ask({}, word);
    StateId state{};
    for (std::size_t place = 0; place < word.size(); ++place) {
      const LearnedTable::Row& row = lesson_.table.rows[state];
      if (ask(row.way, {word[place]}).front() != outputs[place])
        return Word(word.begin(), word.begin() + std::ptrdiff_t(place) + 1);
      state = row.cells[word[place]].to;
    }
    return std::nullopt;
  }

  // Only as many columns as it takes to tell all states apart.
  std::vector<Word> characterising_set() {
    std::vector<Word> chosen;
    std::vector<Outputs> signatures(lesson_.table.rows.size());
    std::size_t classes = 0;
    for (const Word& column : columns_) {
      std::vector<Outputs> longer = signatures;
      for (const StateId state : lesson_.table.rows.ids()) {
        std::ranges::copy(ask(lesson_.table.rows[state].way, column),
                          std::back_inserter(longer[index_of(state)]));
      }
      if (const std::size_t count = std::set(longer.begin(), longer.end()).size(); count > classes) {
        classes = count;
        signatures = std::move(longer);
        chosen.push_back(column);
      }
    }
    return chosen;
  }

  std::optional<Word> first_failing_test() {
    const std::vector<Word> endings = characterising_set();
    for (const LearnedTable::Row& row : lesson_.table.rows) {
      for (const Word& first : letters_) {
        for (const Word& second : letters_) {
          for (const Word& ending : endings) {
            if (auto failure = failure_in(row.way + first + second + ending)) return failure;
          }
        }
      }
    }
    return std::nullopt;
  }

  const Machine& machine_;
  std::vector<Word> letters_, columns_;
  std::unordered_map<std::size_t, std::size_t> asked_;  // a trie
  Lesson lesson_;
};

}  // namespace

Lesson learn_by_baseline(const Machine& machine) {
  return LStar(machine).run();
}

}  // namespace misstep::testing
