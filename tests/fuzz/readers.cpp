// A libFuzzer target for the readers and writers. docs/formats.md says how to run it.
#include <array>
#include <cstdint>
#include <cstdlib>

#include "misstep/core/text.hpp"
#include "misstep/formats/load.hpp"
#include "misstep/formats/write.hpp"

namespace {

using namespace misstep;

Model load(const std::string& name, const std::string& text) {
  Diagnostics diagnostics;
  return compile(read_chart(make_source(name, text), 0, diagnostics), diagnostics);
}

std::optional<Model> try_load(const std::string& name, const std::string& text) try {
  return load(name, text);
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

// Any text is a model or a clear error, in each form; and every model survives a trip through YAML.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text = printable({reinterpret_cast<const char*>(data), size});
  for (const char* name : std::array{"m.yaml", "m.csv", "m.md", "m.mmd", "m.puml"}) {
    const std::optional<Model> model = try_load(name, text);
    if (!model) continue;
    for (const Form form : {Form::csv, Form::markdown, Form::mermaid, Form::plantuml, Form::dot})
      write_model(*model, form);
    if (counts_of(load("m.yaml", write_model(*model, Form::yaml))) != counts_of(*model)) std::abort();
  }
  return 0;
}
