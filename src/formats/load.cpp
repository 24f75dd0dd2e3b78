#include "misstep/formats/load.hpp"

#include <filesystem>

#include "yaml/reader.hpp"

namespace misstep {

Chart read_chart(const Source& source, std::size_t /*number*/, Diagnostics& diagnostics) {
  Chart chart = read_yaml_chart(parse_yaml(source), diagnostics);
  if (chart.name.empty()) chart.name = std::filesystem::path(source->path).stem();
  return chart;
}

Model load_model(const std::string& path, Diagnostics& diagnostics) {
  return compile(read_chart(read_source(path), 0, diagnostics), diagnostics);
}

Model read_model(const YamlNode& node, Diagnostics& diagnostics) {
  Chart chart = read_yaml_chart(node, diagnostics);
  if (chart.name.empty()) chart.name = "model";
  return compile(std::move(chart), diagnostics);
}

}  // namespace misstep
