#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <utility>

#include "misstep/core/value.hpp"

namespace misstep::shop {

struct Answer {
  int status = 200;
  Value::Object body;
};

inline Answer not_found() {
  return {404, {{"error", "not found"}}};
}

// What a handler needs of the server while it works on one request.
struct Exchange {
  // Runs `next` once the payment provider has answered. Other requests are served meanwhile.
  std::function<void(std::function<void()> next)> call_provider;
  std::function<bool()> client_has_left;
  std::function<void(Answer)> answer;
};

// Records by id. Past a limit the oldest go, so that a client that never deletes cannot fill the memory.
template <typename Record>
class Table {
 public:
  std::int64_t add(Record record) {
    if (records_.size() >= most_records) records_.erase(records_.begin());
    records_.emplace(++last_id_, std::move(record));
    return last_id_;
  }

  Record* find(std::int64_t id) {
    const auto found = records_.find(id);
    return found == records_.end() ? nullptr : &found->second;
  }

  Answer remove(std::int64_t id) { return records_.erase(id) == 1 ? Answer{} : not_found(); }

 private:
  static constexpr std::size_t most_records = 50'000;

  std::map<std::int64_t, Record> records_;
  std::int64_t last_id_ = 0;
};

}  // namespace misstep::shop
