#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include <fmt/core.h>

#include "command.hpp"
#include "console.hpp"
#include "misstep/config/starter.hpp"
#include "misstep/formats/load.hpp"

namespace misstep {
namespace {

void write_new_file(const std::string& path, const std::string& text) {
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file == nullptr) {
    const int cause = errno;
    throw InputError({}, fmt::format("cannot write {}: {}", path, std::strerror(cause)),
                     cause == EEXIST ? "it was left as it is; name another file with --out" : "");
  }
  const bool written = std::fputs(text.c_str(), file) >= 0;
  if (std::fclose(file) != 0 || !written) throw std::system_error(errno, std::generic_category(), path);
}

ExitCode write_starting_config(const std::string& model_path, const std::string& out) {
  if (model_path.empty()) {
    write_new_file(out, starting_config());
  } else {
    Diagnostics diagnostics;
    const Model model = load_model(model_path, diagnostics);
    print_diagnostics(diagnostics);
    const std::filesystem::path folder = std::filesystem::absolute(out).parent_path();
    write_new_file(out, starting_config(
                            model, std::filesystem::relative(std::filesystem::absolute(model_path), folder)));
  }
  fmt::print(
      "Wrote {0}. Put in your system's address and requests, then:\n"
      "  misstep check {0} --live\n"
      "  misstep run {0}\n",
      out);
  return ExitCode::nothing_found;
}

}  // namespace

Action declare_init(CLI::App& parser) {
  auto model = std::make_shared<std::string>();
  auto out = std::make_shared<std::string>("misstep.yaml");
  parser.add_option("MODEL", *model,
                    "The model to write it for; without one, the config holds a small example");
  parser.add_option("--out", *out, "The file to write, which must not exist")->capture_default_str();
  return [=] { return write_starting_config(*model, *out); };
}

}  // namespace misstep
