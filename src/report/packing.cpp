#include "packing.hpp"

#include <unordered_map>

namespace misstep {

Value Codec<std::vector<bool>>::encode(const std::vector<bool>& bits) {
  std::string bytes((bits.size() + 7) / 8, '\0');
  std::size_t index = 0;
  for (const bool bit : bits) {
    if (bit) bytes[index / 8] = static_cast<char>(bytes[index / 8] | 1 << index % 8);
    ++index;
  }
  return Value::Object{{"count", bits.size()}, {"bits", to_base64(bytes)}};
}

void Codec<std::vector<bool>>::decode(const Value& value, std::vector<bool>& bits) {
  std::size_t count = 0;
  decode_into(value["count"], count);
  const std::string bytes = from_base64(present(value["bits"].if_text(), "packed bits")).value_or("");
  if (bytes.size() != (count + 7) / 8) throw Malformed{"as many packed bits as its count says"};
  bits.resize(count);
  for (std::size_t index = 0; index < count; ++index) bits[index] = (bytes[index / 8] >> index % 8 & 1) != 0;
}

Value Codec<std::vector<Arrow>>::encode(const std::vector<Arrow>& arrows) {
  std::unordered_map<std::string_view, std::size_t> numbers;
  Value::List labels;
  std::string packed;
  for (const Arrow& arrow : arrows) {
    const auto [label, fresh] = numbers.try_emplace(arrow.label, labels.size());
    if (fresh) labels.emplace_back(arrow.label);
    for (const std::size_t number : {std::size_t{arrow.from}, std::size_t{arrow.to}, label->second}) {
      packed.append(std::to_string(number)) += ' ';
    }
    packed += arrow.covered ? "1," : "0,";
  }
  return Value::Object{{"labels", std::move(labels)}, {"packed", std::move(packed)}};
}

void Codec<std::vector<Arrow>>::decode(const Value& value, std::vector<Arrow>& arrows) {
  std::vector<std::string> labels;
  decode_into(value["labels"], labels);
  for (const std::string_view entry : split(present(value["packed"].if_text(), "packed arrows"), ',')) {
    if (entry.empty()) continue;
    std::vector<std::uint32_t> numbers;
    for (const std::string_view word : split(entry, ' '))
      decode_into(parse_integer(word).value_or(-1), numbers.emplace_back());
    if (numbers.size() != 4 || numbers[2] >= labels.size()) throw Malformed{"packed arrows"};
    arrows.push_back({numbers[0], numbers[1], labels[numbers[2]], numbers[3] != 0});
  }
}

Value Codec<Sample::Percentiles>::encode(const Sample::Percentiles& percentiles) {
  return Value::List{percentiles.median.count(), percentiles.p95.count(), percentiles.p99.count()};
}

void Codec<Sample::Percentiles>::decode(const Value& value, Sample::Percentiles& percentiles) {
  std::vector<Duration::rep> counts;
  decode_into(value, counts);
  if (counts.size() != 3) throw Malformed{"three counts"};
  percentiles = {Duration(counts[0]), Duration(counts[1]), Duration(counts[2])};
}

}  // namespace misstep
