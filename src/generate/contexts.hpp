#pragma once

#include <boost/container/static_vector.hpp>

#include "footprints.hpp"
#include "key_set.hpp"
#include "layout.hpp"

namespace misstep {

// Which steps have been tried in which contexts: after some step, some chain of transitions, and so on.
class Contexts {
 public:
  // The contexts of the next step, worked out once for all that it could be.
  struct Outlook {
    struct Context {
      std::uint64_t hash = 0;
      std::array<float, 2> worths{};  // for a refusal, and for a transition
    };
    boost::container::static_vector<Context, 10> of_item;
    std::uint64_t events = 0;  // a hash of the last two
    const Recent& recent;
  };

  Contexts(const Model& model, const Layout& layout);

  Outlook outlook(const Recent& recent) const;
  double gain(const Outlook& outlook, const Edge& edge) const;
  // What `next` would gain by following `previous` at once.
  double gain_right_after(const Edge& previous, const Edge& next) const;
  void record(const Outlook& outlook, const Edge& edge);

 private:
  using Worths = std::array<float, 2>;

  void for_each_key(const Outlook& outlook, const Edge& edge, const auto& take) const;

  KeySet tried_;
  Worths first_step_, after_arrival_, after_refusal_, recent_step_, after_events_;
  std::array<Worths, 4> chains_{};
  double any_after_arrival_ = 0;
  double lockout_ = 0;
  double resent_ = 0;
  double alternation_ = 0;
};

}  // namespace misstep
