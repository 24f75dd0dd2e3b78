#include "order_set.hpp"

#include <algorithm>

#include "deadlines.hpp"
#include "misstep/core/hash.hpp"

namespace misstep {
namespace {

constexpr std::size_t most_orders = 2048;
constexpr std::size_t most_unhashed = 8;

// Of what two orders must share for one to cover the other.
std::size_t hash_of(const Ordering& order) {
  std::size_t hash = order.possibility.configuration.hash();
  for (const Ordering::Progress& progress : order.progress) {
    hash = mixed(hash, 4 * index_of(progress.item.value_or(ItemId{})) + (progress.applied ? 2 : 0) +
                           (progress.read ? 1 : 0));
  }
  return hash;
}

// A call in the air need never land, so more of them allow more. This spares following each subset of them.
bool covers_calls(std::span<const Possibility::InAir> wide, std::span<const Possibility::InAir> narrow) {
  std::size_t matched = 0;
  for (const Possibility::InAir& call : wide) {
    if (matched < narrow.size() && call == narrow[matched]) {
      ++matched;
    } else if (call.has_nonce) {
      return false;
    }
  }
  return matched == narrow.size();
}

bool covers(const Ordering& wide, const Ordering& narrow) {
  return covers_calls(wide.possibility.in_air, narrow.possibility.in_air) &&
         covers_times(wide.possibility, narrow.possibility) && wide.progress == narrow.progress &&
         wide.possibility.configuration == narrow.possibility.configuration;
}

}  // namespace

void OrderSet::add(Ordering&& order) {
  if (orders_.size() < most_unhashed) {
    if (std::ranges::any_of(orders_, [&](const Ordering& known) { return covers(known, order); })) return;
  } else {
    for (std::size_t place = places_by_hash_.size(); place < orders_.size(); ++place)
      places_by_hash_.emplace(hash_of(orders_[place]), place);
    const auto [first, last] = places_by_hash_.equal_range(hash_of(order));
    if (std::any_of(first, last, [&](const auto& known) { return covers(orders_[known.second], order); }))
      return;
  }
  if (orders_.size() == most_orders) throw TooManyChoices();
  orders_.push_back(std::move(order));
}

void OrderSet::clear() {
  orders_.clear();
  if (!places_by_hash_.empty()) places_by_hash_.clear();
}

}  // namespace misstep
