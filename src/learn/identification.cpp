#include "identification.hpp"

namespace misstep {

void Identification::follow_response(PointId from, InputId input) {
  const Observations::Link* link = observations_.known(from, input);
  std::vector<PointId> remaining;
  for (const PointId candidate : link != nullptr ? candidates_ : remaining) {
    const Observations::Link* twin = observations_.known(candidate, input);
    if (twin == nullptr && link->to == from) remaining.push_back(candidate);
    if (twin != nullptr && twin->response == link->response && twin->to) remaining.push_back(*twin->to);
  }
  candidates_ = std::move(remaining);
}

std::size_t Identification::pairs_told_apart(InputId input) const {
  std::map<ResponseId, std::size_t> counts;
  std::size_t known = 0, pairs = 0;
  for (const PointId candidate : candidates_) {
    if (const Observations::Link* link = observations_.known(candidate, input))
      pairs += known++ - counts[link->response]++;
  }
  return pairs;
}

std::optional<InputId> Identification::best_input() const {
  std::optional<InputId> best;
  for (std::size_t index = 0, most = 0; index < inputs_; ++index) {
    if (const std::size_t pairs = pairs_told_apart(static_cast<InputId>(index)); pairs > most) {
      most = pairs;
      best = static_cast<InputId>(index);
    }
  }
  // No input tells them apart at once, so move toward one that does.
  for (std::size_t other = 1; !best && other < candidates_.size(); ++other) {
    const std::optional<Word> word = telling_word(observations_, candidates_.front(), candidates_[other]);
    if (word && !word->empty()) best = word->front();
  }
  return best;
}

std::optional<InputId> Identification::next(PointId here) {
  if (sent_) follow_response(sent_->first, sent_->second);
  const std::optional<InputId> input = best_input();
  if (input) sent_ = {here, *input};
  return input;
}

}  // namespace misstep
