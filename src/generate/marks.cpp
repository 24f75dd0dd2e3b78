#include "marks.hpp"

#include <algorithm>

#include "priors.hpp"

namespace misstep {
namespace {

using Bits = Marks::Bits;
constexpr std::size_t side = Marks::side;
constexpr std::size_t fresh_rows = 4;
constexpr std::size_t refused_rows = 8;

constexpr Bits first_row((1U << side) - 1);

// Of at most 64 bits.
constexpr std::uint64_t short_column(std::size_t rows) {
  return rows == 0 ? 0 : short_column(rows - 1) << side | 1U;
}

Bits first_column(std::size_t rows) {
  constexpr std::size_t half = 6;
  return Bits(short_column(std::min(rows, half))) | Bits(short_column(rows - std::min(rows, half)))
                                                        << half * side;
}

}  // namespace

void Marks::follow(const Edge& edge) {
  if (edge.timer) return;
  const std::size_t event = index_of(edge.call.event) % side;
  const Bits own(1U << event);
  const Bits column = first_column(side) << event;
  const Bits so_far = bits_[counted] & first_row;
  bits_[due] <<= side;
  bits_[refused] >>= side;
  if (edge.effect == Effect::accept) {
    bits_[due] |= own;
    bits_[fresh] = bits_[fresh] >> side | first_column(fresh_rows) << event;
    bits_[stale] = (bits_[stale] << side | so_far) & ~column;
    bits_[counted] |= (bits_[counted] & column) << side | own;
    bits_[later] = (bits_[later] | so_far << event * side) & ~column;
    bits_[refused] &= ~column;
    bits_[version] = so_far.none() ? Bits(1) : bits_[version] << 1U & Bits((1U << 16) - 1);
  } else {
    bits_[refused] |= first_column(refused_rows) << event;
    bits_[last_refusal] = own;
  }
  bits_[never] = ~bits_[counted] & first_row;
}

MarksTried::MarksTried(const Model& model, const Layout& layout) : places_(layout.items().size()), tried_(1) {
  const auto events = static_cast<double>(std::min(side, model.events.size()));
  const std::array<double, Marks::sort_count> bits{events,
                                                   side * events,
                                                   fresh_rows * events,
                                                   side * events,
                                                   side * events,
                                                   events * events,
                                                   refused_rows * events,
                                                   events,
                                                   16};
  for (std::size_t sort = 0; sort < bits.size(); ++sort) worths_[sort] = prior::marks[sort] / bits[sort];
  tried_.front()[Marks::never] =
      first_row << model.events.size() & first_row;  // columns that stand for nothing
}

double MarksTried::gain(ItemId item, const Marks& marks) const {
  const Tried& tried = tried_[places_[item]];
  double gain = 0;
  for (std::size_t sort = 0; sort < tried.size(); ++sort) {
    const Bits untried = marks[sort] & ~tried[sort];
    if (untried.any()) gain += worths_[sort] * static_cast<double>(untried.count());
  }
  return gain;
}

void MarksTried::record(ItemId item, const Marks& marks) {
  if (places_[item] == 0) {
    places_[item] = static_cast<std::uint32_t>(tried_.size());
    tried_.push_back(tried_.front());
  }
  for (std::size_t sort = 0; sort < Marks::sort_count; ++sort) tried_[places_[item]][sort] |= marks[sort];
}

}  // namespace misstep
