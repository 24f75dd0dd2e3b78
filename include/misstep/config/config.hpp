#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "misstep/core/driver.hpp"
#include "misstep/model/mix.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

enum class KeptId : std::uint32_t {};

struct Keep {
  enum class Sort {
    plain,
    id,             // its field is named like a credential, but the config calls it an id
    likely_secret,  // only the name of its field says so
    secret,
  };

  KeptId name{};
  Expression value;
  Sort sort = Sort::plain;
  bool is_followed_location = false;  // a Location header that opens some request's URL
  bool may_lack = false;              // one of `observe`, such as a link that only some states have
  bool is_spent = false;              // a credential that its own request sends, and so trades for a new one
  bool is_the_sequences = false;      // one of those that comes from `setup`, and so serves every entity
};

struct Read {
  enum class Subject { state, output, variable, gauge };

  Subject subject = Subject::state;
  std::string name;
  VariableId variable{};
  Expression value;
  std::size_t number = 0;  // below Config::read_count; one for each read of each request as written
};

// How replies are told. The defaults of the target's protocol, and the config's own, are already filled in.
// Where `accepted` or `refused` is missing, it takes the rest.
struct Telling {
  std::optional<Expression> expired, busy, unknown, error, accepted, refused;
};

// A `json:` body, flattened so that its constant parts are already JSON text.
struct JsonTemplate {
  struct Part {
    std::string literal;  // comes first
    std::optional<Expression> placeholder;
    bool inside_string = false;  // otherwise the placeholder is a whole value, and keeps its type
  };

  std::vector<Part> parts;
};

using NamedTemplates = std::vector<std::pair<std::string, Template>>;

// One request of the config, with all that it inherits from the top level.
struct RequestSpec {
  Location location;

  Template method;  // HTTP
  Template send;  // HTTP: the path or URL, with its literal parts encoded. Socket: the bytes. exec: the line.
  NamedTemplates headers;
  std::optional<JsonTemplate> json;
  std::optional<NamedTemplates> form;  // a field with no name stands for all members of its object
  std::optional<Template> body;
  std::optional<Template> hex;
  std::vector<Template> command;

  Telling telling;
  std::vector<Keep> keeps;
  std::vector<Read> reads;
  std::optional<Expression> until;
  std::vector<VariableId> variables;  // those of the model that it uses

  Duration timeout{};
  Frame frame;
  int replies = 1;
  bool close = false;
  bool awaits_push = false;  // a socket request that sends nothing, for which silence is a reply
  std::size_t via = 0;       // index in Config::actors

  // The driver then puts the length in front of the request too.
  bool frame_has_length() const { return frame.kind == Frame::Kind::u16 || frame.kind == Frame::Kind::u32; }
  std::vector<const Expression*> placeholders() const;  // of all that is sent
  // Whether any template or expression of the request mentions `name`.
  bool uses(std::string_view name) const;
};
using Requests = std::vector<RequestSpec>;

bool keeps_anything(const Requests& requests);

struct EventBinding {
  Requests requests;  // at least one
  bool race = true;
  bool interrupt = true;
  double weight = 1;

  // It starts some work and polls for its end. Meanwhile the entity is in a state that the model lacks.
  bool polls() const { return requests.size() > 1 && requests.back().until; }
};

struct ClockSettings {
  double speed = 1;
  Duration slack = std::chrono::milliseconds(250);
  Requests advance;  // where there is a test clock
};

struct GaugeLimit {
  std::string gauge;
  double most = 0;
  Location location;
};

// A credential that the config spells out, and that has been moved to the environment.
struct HiddenCredential {
  std::string variable;
  Location location;
  bool masked_everywhere = true;  // a plain word is masked only under a secret name
};

// What is part of the test, and so stays readable under a name such as "password".
struct TestData {
  std::set<std::string, std::less<>> values;  // the model's own, and the passwords that events try
  std::set<std::string, std::less<>> fields;  // those whose values the model computes
};

class StateNames;

struct Config {
  std::string path;
  std::shared_ptr<const Model> model;
  Endpoint endpoint;   // credentials in the target's URL are not here, but in a header of each request
  std::string origin;  // the target without its path

  Indexed<EventId, EventBinding> events;
  Requests login, setup, create, observe, cleanup, teardown, connect, restart, gauges;
  // Where the server speaks first: a request that sends nothing and reads one frame.
  std::optional<RequestSpec> greeting;
  std::vector<GaugeLimit> limits;
  std::vector<std::string> pool;

  Indexed<KeptId, std::string> kept_names;
  std::vector<std::string> argument_names;  // of all events, each once
  std::vector<std::string> actors{""};      // the default actor, then each name under `via`
  std::size_t read_count = 0;
  std::shared_ptr<const StateNames> names;
  // The entries of `names` that give one state, by folded word: a model that is yet to be learned has no ids.
  std::map<std::string, std::string> state_of_word;

  // An object: the variables that the config mentions. A credential that is written out in the config is
  // moved here too, under a name that starts with "SECRET_", so that it is masked and scripts ask for it.
  Value environment;
  std::vector<HiddenCredential> hidden_credentials;
  TestData test_data;
  std::vector<std::string> secret_names;       // of headers and fields
  std::vector<Expression> secret_expressions;  // over a reply
  std::set<KeptId> secret_keeps;               // all of the login's, and those named like a credential

  Duration timeout = std::chrono::seconds(5);
  Duration settle{};
  ClockSettings clock;
  bool connection_scope = false;
  Mix mix;
  std::size_t jobs = 8;
  double rate = 0;  // requests a second; 0 is no limit
};

struct ConfigOverrides {
  std::string target;  // --target; empty keeps the config's
  // For commands that send nothing: an unset environment variable is then only a warning.
  bool offline = false;
};

// Reads a config, the ones that it extends, and its model. Adds what is wrong to `diagnostics`, and throws
// InputError if there are errors.
Config load_config(const std::string& path, const ConfigOverrides& overrides, Diagnostics& diagnostics);

// Whether a file is a config rather than a model.
bool is_config_file(const std::string& path);

// Applies "race=0,wait=2". Throws InputError.
Mix with_weights(Mix mix, std::string_view weights);

}  // namespace misstep
