#include "misstep/report/finding_file.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "config_path.hpp"
#include "finding_fields.hpp"
#include "wording.hpp"

namespace misstep {
namespace {

// Well under most_file_bytes, even where every byte needs an escape, so that the file can always be replayed.
constexpr std::size_t most_evidence_bytes = std::size_t{4} << 20;

// The latest exchanges explain the most, so the earliest ones go.
Finding within_evidence_limit(Finding finding) {
  std::size_t bytes = 0;
  for (StepEvidence& step : finding.evidence | std::views::reverse) {
    if (bytes > most_evidence_bytes) step.exchanges.clear();
    for (const ExchangeEvidence& exchange : step.exchanges)
      bytes += exchange.request.size() + exchange.reply.size();
  }
  return finding;
}

std::string yaml_paragraph(Value::Object members) {
  std::erase_if(members, [](const auto& member) {
    return member.second == Value(Value::List{}) && member.first != "steps";
  });
  return members.empty() ? "" : "\n" + to_yaml(std::move(members));
}

YamlNode parse_finding(const std::string& path) {
  YamlNode root = parse_yaml(read_source(path));
  if (const YamlNode* version = root.find("version"))
    expect_known_version(version->value(), version->location);
  if (root.find("steps") == nullptr) {
    throw InputError(
        root.location, "this is not a finding: it has no 'steps'",
        "a finding names its config and its steps, as in: {config: order.yaml, steps: [pay, ship]}");
  }
  return root;
}

void expect_finding_keys(const YamlNode& root, Diagnostics& diagnostics) {
  std::vector<std::string> keys{"version", "config"};
  const auto gather = [&](const char* key, const auto& /*field*/) { keys.emplace_back(key); };
  const Finding any;
  outline_fields(any, gather);
  evidence_fields(any, gather);
  expect_keys(root, keys, diagnostics);
}

Finding outline_in(const YamlNode& root, Diagnostics& diagnostics) {
  Finding finding;
  const auto read = [&](const char* key, auto&& field) {
    const YamlNode* node = root.find(key);
    try {
      if (node != nullptr) decode_into(node->value(), field);
    } catch (const Malformed& malformed) {
      diagnostics.error(
          node->location,
          fmt::format("'{}' must be {}", malformed.key.empty() ? key : malformed.key, malformed.wanted),
          "mend it or remove it: only 'config' and 'steps' are needed");
    }
  };
  outline_fields(finding, read);
  return finding;
}

std::string config_in(const YamlNode& root, const std::string& path, Diagnostics& diagnostics) {
  const YamlNode* config = root.find("config");
  if (config == nullptr) return {};
  if (config->is_scalar() && !config->is_null()) return config_meant_by(path, config->text);
  diagnostics.error(config->location, "'config' must be the path of a config file",
                    "a finding never holds a config itself: save that in a file, and name the file here");
  return {};
}

std::vector<std::string> findings_in_folder(const std::filesystem::path& given) {
  const bool of_a_run = std::filesystem::exists(given / "report.json");
  const std::filesystem::path folder =
      std::filesystem::is_directory(given / "findings") ? given / "findings" : given;
  std::vector<std::string> files;
  if (of_a_run && folder == given) return files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::filesystem::path& path = entry.path();
    if (path.filename().string().starts_with('.')) continue;
    if (entry.is_directory() && !entry.is_symlink()) {
      std::ranges::move(findings_in_folder(path), std::back_inserter(files));
    } else if (path.extension() == ".yaml" || path.extension() == ".yml") {
      files.push_back(path);
    }
  }
  std::ranges::sort(files);
  return files;
}

std::vector<Duration> gaps_in(const YamlNode& root) try {
  const Value stored = root.value();
  const FieldReader reader{stored};
  Finding finding;
  evidence_fields(finding, reader);
  std::vector<Duration> gaps;
  std::optional<Duration> before;
  for (const StepEvidence& step : finding.evidence) {
    const Duration moment = step.exchanges.empty() ? step.ended : step.exchanges.front().sent;
    gaps.push_back(moment - before.value_or(step.began));
    before = moment;
  }
  if (before) gaps.push_back(finding.evidence.back().ended - *before);
  return gaps;
} catch (const Malformed&) {
  return {};  // a replay does not depend on the evidence
}

}  // namespace

FindingFile read_finding_file(const std::string& path) {
  const YamlNode root = parse_finding(path);
  Diagnostics diagnostics;
  expect_finding_keys(root, diagnostics);
  const Finding outline = outline_in(root, diagnostics);
  FindingFile file{.path = path,
                   .config = config_in(root, path, diagnostics),
                   .steps = *root.find("steps"),
                   .state = outline.state,
                   .event = outline.event,
                   .reproduced = outline.reproduced,
                   .tries = outline.tries,
                   .gaps = gaps_in(root)};
  if (root.find("kind") != nullptr) file.kind = outline.kind;
  diagnostics.throw_if_errors();
  return file;
}

void read_evidence(const std::filesystem::path& path, Finding& finding) {
  const YamlNode root = parse_finding(path);
  const Value stored = root.value();
  const FieldReader reader{stored};
  try {
    outline_fields(finding, reader);
    evidence_fields(finding, reader);
  } catch (const Malformed& malformed) {
    throw malformed.in(root.location.file);
  }
}

std::vector<std::string> finding_paths(std::span<const std::string> paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (std::filesystem::is_directory(path)) {
      std::ranges::move(findings_in_folder(path), std::back_inserter(files));
    } else {
      files.push_back(path);
    }
  }
  return files;
}

std::string finding_yaml(const Finding& finding, const std::string& config, const std::string& path) {
  FieldWriter header, outline, evidence;
  header("version", format_version);
  header("config", config_named_from(path, config));
  outline_fields(finding, outline);
  const Finding kept = within_evidence_limit(finding);
  evidence_fields(kept, evidence);
  return fmt::format("# {}.\n# `misstep replay` runs this file, and needs only `config` and `steps`.\n{}{}{}",
                     headline(finding), to_yaml(std::move(header.members)),
                     yaml_paragraph(std::move(outline.members)), yaml_paragraph(std::move(evidence.members)));
}

}  // namespace misstep
