#pragma once

#include "conversation.hpp"

namespace misstep {

// Sends `cleanup` for each entity and then `teardown`. Says whether all of it is gone.
Task<bool> clean_up_after(Surroundings& surroundings, Conversation& conversation, Belongings& belongings);

}  // namespace misstep
