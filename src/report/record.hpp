#pragma once

#include <concepts>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "misstep/core/diagnostic.hpp"
#include "misstep/core/text.hpp"
#include "misstep/report/result.hpp"

// Records to values and back. A record names its fields once, in a `fields` function, for both directions.
namespace misstep {

template <typename Given, typename Plain>
concept MaybeConst = std::same_as<std::remove_const_t<Given>, Plain>;

// A stored value that is not what its field holds.
struct Malformed {
  std::string wanted;
  std::string key;  // "findings.kind"

  InputError in(const Source& file) const;
};

// Throws InputError unless this misstep reads that format version.
void expect_known_version(const Value& version, const Location& location);

// Codec<Type> has encode(), and a decode() that throws Malformed.
template <typename Type>
struct Codec;

template <typename Type>
Value encoded(const Type& field) {
  return Codec<Type>::encode(field);
}

// A value that is missing leaves its field as it is.
template <typename Type>
void decode_into(const Value& value, Type& field) {
  if (!value.is_null()) Codec<Type>::decode(value, field);
}

template <typename Held>
const Held& present(const Held* held, const char* wanted) {
  if (held == nullptr) throw Malformed{wanted};
  return *held;
}

// Given to a `fields` function, it gathers the fields, but for null, empty text and false.
struct FieldWriter {
  Value::Object members;

  template <typename Type>
  void operator()(const char* key, const Type& field) {
    Value value = encoded(field);
    if (!value.is_null() && value != Value(false) && value != Value(""))
      members.emplace_back(key, std::move(value));
  }
};

// Given to a `fields` function, it fills the fields in.
struct FieldReader {
  const Value& object;

  template <typename Type>
  void operator()(const char* key, Type&& field) const {
    try {
      decode_into(object[key], field);
    } catch (Malformed& malformed) {
      malformed.key = malformed.key.empty() ? key : key + ("." + malformed.key);
      throw;
    }
  }
};

template <typename Record>
struct Codec {
  static Value encode(const Record& record) {
    FieldWriter writer;
    fields(record, writer);
    return std::move(writer.members);
  }
  static void decode(const Value& value, Record& record) {
    present(value.if_object(), "a map");
    const FieldReader reader{value};
    fields(record, reader);
  }
};

template <>
struct Codec<Value> {
  static Value encode(const Value& value) { return value; }
  static void decode(const Value& value, Value& field) { field = value; }
};

template <>
struct Codec<std::string> {
  static Value encode(const std::string& text) { return text; }
  static void decode(const Value& value, std::string& text) { text = to_text(value); }
};

template <>
struct Codec<bool> {
  static Value encode(bool truth) { return truth; }
  static void decode(const Value& value, bool& truth) {
    truth = present(value.if_boolean(), "true or false");
  }
};

template <>
struct Codec<double> {
  static Value encode(double number) { return number; }
  static void decode(const Value& value, double& number) {
    if (!value.number()) throw Malformed{"a number"};
    number = *value.number();
  }
};

template <std::integral Count>
struct Codec<Count> {
  static Value encode(Count count) { return count; }
  static void decode(const Value& value, Count& count) {
    const std::int64_t number = present(value.if_integer(), "a count");
    if (number < 0 || !std::in_range<Count>(number)) throw Malformed{"a count"};
    count = static_cast<Count>(number);
  }
};

template <>
struct Codec<Duration> {
  static Value encode(Duration duration) { return to_text(std::max(duration, Duration::zero())); }
  static void decode(const Value& value, Duration& duration) {
    const std::optional<Duration> parsed = parse_duration(to_text(value));
    if (!parsed) throw Malformed{"a duration"};
    duration = *parsed;
  }
};

template <>
struct Codec<FaultKind> {
  static Value encode(FaultKind kind) { return to_text(kind); }
  static void decode(const Value& value, FaultKind& kind) {
    const std::optional<FaultKind> parsed = parse_fault_kind(to_text(value));
    if (!parsed) throw Malformed{"a kind of finding, such as accepted-invalid"};
    kind = *parsed;
  }
};

template <typename Item>
struct Codec<std::optional<Item>> {
  static Value encode(const std::optional<Item>& item) { return item ? encoded(*item) : Value(); }
  static void decode(const Value& value, std::optional<Item>& item) { decode_into(value, item.emplace()); }
};

template <typename Item>
struct Codec<std::vector<Item>> {
  static Value encode(const std::vector<Item>& items) {
    Value::List list;
    list.reserve(items.size());
    for (const Item& item : items) list.push_back(encoded(item));
    return list;
  }
  static void decode(const Value& value, std::vector<Item>& items) {
    items.clear();
    for (const Value& item : present(value.if_list(), "a list")) decode_into(item, items.emplace_back());
  }
};

template <typename Key, typename Item>
struct Codec<std::map<Key, Item>> {
  static Value encode(const std::map<Key, Item>& items) {
    Value::Object object;
    for (const auto& [key, item] : items) object.emplace_back(to_text(encoded(key)), encoded(item));
    return object;
  }
  static void decode(const Value& value, std::map<Key, Item>& items) {
    for (const auto& [text, item] : present(value.if_object(), "a map")) {
      Key key{};
      decode_into(std::integral<Key> ? Value(parse_integer(text).value_or(-1)) : Value(text), key);
      decode_into(item, items[key]);
    }
  }
};

// Two fields as one list: field("reproduced", std::tie(k, n)).
template <typename Count>
struct Codec<std::tuple<Count&, Count&>> {
  static Value encode(const std::tuple<Count&, Count&>& pair) {
    return Value::List{std::get<0>(pair), std::get<1>(pair)};
  }
  static void decode(const Value& value, std::tuple<Count&, Count&>& pair) {
    const Value::List& both = present(value.if_list(), "two counts");
    if (both.size() != 2) throw Malformed{"two counts"};
    decode_into(both[0], std::get<0>(pair));
    decode_into(both[1], std::get<1>(pair));
  }
};

}  // namespace misstep
