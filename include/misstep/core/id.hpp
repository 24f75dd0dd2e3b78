#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <utility>
#include <vector>

namespace misstep {

enum class StateId : std::uint32_t {};
enum class EventId : std::uint32_t {};
enum class EntityId : std::uint32_t {};  // from 0; users count from 1

template <typename Id>
constexpr std::size_t index_of(Id id) {
  return static_cast<std::size_t>(id);
}

// A vector that only its own kind of id can index.
template <typename Id, typename Element>
class Indexed : public std::vector<Element> {
  using Base = std::vector<Element>;

 public:
  using Base::Base;

  typename Base::reference operator[](Id id) { return Base::operator[](index_of(id)); }
  typename Base::const_reference operator[](Id id) const { return Base::operator[](index_of(id)); }

  Id add(Element element) {
    this->push_back(std::move(element));
    return static_cast<Id>(this->size() - 1);
  }

  auto ids() const {
    return std::views::iota(std::size_t{0}, this->size()) |
           std::views::transform([](std::size_t index) { return static_cast<Id>(index); });
  }
};

}  // namespace misstep
