#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace misstep {

// What expressions compute and JSON carries. Immutable, so lists and objects are cheap to copy.
class Value {
 public:
  using List = std::vector<Value>;
  using Object = std::vector<std::pair<std::string, Value>>;  // in the order written
  // A decimal that was read, or an integer beyond 64 bits. It is sent on as it was spelled.
  struct Numeral {
    double amount = 0;
    std::string spelling;
  };

  Value() = default;
  Value(bool truth) : held_(truth) {}
  template <std::integral Integer>
  Value(Integer number) : held_(static_cast<std::int64_t>(number)) {}
  Value(double number) : held_(number) {}
  Value(Numeral number) : held_(std::make_shared<const Numeral>(std::move(number))) {}
  Value(std::string text) : held_(std::move(text)) {}
  Value(std::string_view text) : held_(std::string(text)) {}
  Value(const char* text) : held_(std::string(text)) {}
  Value(List items) : held_(std::make_shared<const List>(std::move(items))) {}
  Value(Object members) : held_(std::make_shared<const Object>(std::move(members))) {}

  bool is_null() const { return held_.index() == 0; }
  // Each gives null unless the value is of that type.
  const bool* if_boolean() const { return std::get_if<bool>(&held_); }
  const std::int64_t* if_integer() const { return std::get_if<std::int64_t>(&held_); }
  const double* if_decimal() const {
    const Numeral* numeral = if_numeral();
    return numeral != nullptr ? &numeral->amount : std::get_if<double>(&held_);
  }
  const Numeral* if_numeral() const { return shared<Numeral>(); }
  const std::string* if_text() const { return std::get_if<std::string>(&held_); }
  const List* if_list() const { return shared<List>(); }
  const Object* if_object() const { return shared<Object>(); }

  std::optional<double> number() const;                 // of an integer or a decimal
  const Value& operator[](std::string_view key) const;  // null where there is no such member
  std::size_t hash() const;

  // 1 equals 1.0, and the order of an object's members does not count.
  bool operator==(const Value& other) const;

 private:
  template <typename Held>
  const Held* shared() const {
    const auto* pointer = std::get_if<std::shared_ptr<const Held>>(&held_);
    return pointer != nullptr ? pointer->get() : nullptr;
  }

  std::variant<std::monostate, bool, std::int64_t, double, std::string, std::shared_ptr<const List>,
               std::shared_ptr<const Object>, std::shared_ptr<const Numeral>>
      held_;
};

// Text as it is, 2.50 as "2.5" and 2.0 as "2" so that they compare, and anything else as compact JSON.
std::string to_text(const Value& value);

// Compact JSON, always valid UTF-8.
std::string to_json(const Value& value);

// Nothing where `text` is not JSON, or is nested deeper than 256 levels. A byte order mark is skipped, and
// half a surrogate pair reads as U+FFFD.
std::optional<Value> parse_json(std::string_view text);

}  // namespace misstep
