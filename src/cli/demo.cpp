#include <array>

#include <fmt/core.h>

#include "console.hpp"
#include "fuzzing.hpp"
#include "misstep/core/files.hpp"
#include "misstep/shop/shop.hpp"
#include "output_folder.hpp"

namespace misstep {
namespace {

struct DemoFlags {
  bool serve = false;
  bool mended = false;
  std::uint16_t port = 8080;
  std::string out;
};

struct Flow {
  const char* name;
  std::size_t planted_faults;
  const char* model;
  const char* config;
};

constexpr std::array<Flow, 2> flows{{
    {
        "shop-login",
        3,
#include "shop_login_model.embedded"
        ,
#include "shop_login_config.embedded"
    },
    {
        "shop-order",
        2,
#include "shop_order_model.embedded"
        ,
#include "shop_order_config.embedded"
    },
}};

ExitCode serve_shop(const Shop& shop) {
  print_result(fmt::format("The shop is at http://127.0.0.1:{}. Ctrl-C stops it.\n", shop.port()));
  AsioLoop loop;
  Stop stop(loop);
  loop.on_interrupt([&] { stop.request(); });
  loop.run(stop.sleep_until(Instant::max()));
  return ExitCode::nothing_found;
}

// The model and the config are written beside the results, where the findings can name them.
std::string write_files_of(const Flow& flow, const std::filesystem::path& folder) {
  const std::string file = std::string(flow.name) + ".yaml";
  for (const auto& [kind, text] : {std::pair("models", flow.model), std::pair("configs", flow.config)}) {
    std::filesystem::create_directories(folder / kind);
    replace_file(folder / kind / file, text);
  }
  return folder / "configs" / file;
}

ExitCode run_demo(const DemoFlags& flags) {
  using namespace std::chrono_literals;
  const Shop shop(flags.serve ? flags.port : 0,
                  flags.mended ? Shop::Condition::mended : Shop::Condition::faulty);
  if (flags.serve) return serve_shop(shop);

  const std::filesystem::path folder = output_folder(flags.out, "demo");
  for (const Flow& flow : flows) {
    Target target(
        load_config_to_run(write_files_of(flow, folder), fmt::format("http://127.0.0.1:{}", shop.port())));
    std::filesystem::create_directories(folder / flow.name);
    fuzz_and_print(target, {.seed = 1,
                            .duration = flags.mended ? 3s : 20s,
                            .most_findings = flow.planted_faults,
                            .folder = folder / flow.name});
    print_result("\n");
    if (target.was_interrupted()) break;
  }
  print_result("To replay a finding, start the shop with `misstep demo --serve`, and run its command.\n");
  return ExitCode::nothing_found;
}

}  // namespace

Action declare_demo(CLI::App& parser) {
  const auto flags = std::make_shared<DemoFlags>();
  parser.add_flag("--serve", flags->serve, "Only run the shop");
  parser.add_option("--port", flags->port, "The port for --serve: 8080, or 0 for any")->type_name("N");
  parser.add_flag("--mended", flags->mended, "Leave the planted faults out");
  parser.add_option("--out", flags->out, "Where results go; by default a new folder under misstep-out/")
      ->type_name("DIR");
  return [flags] { return run_demo(*flags); };
}

}  // namespace misstep
