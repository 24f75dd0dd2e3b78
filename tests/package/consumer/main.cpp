// A program outside the project, built against the installed package.
#include <cstdio>

#include <misstep/config/config.hpp>
#include <misstep/report/terminal.hpp>

int main(int /*count*/, char** arguments) {
  misstep::Diagnostics diagnostics;
  const misstep::Config config = misstep::load_config(arguments[1], {.offline = true}, diagnostics);
  misstep::Result result;
  result.requests = config.model->states.size();
  std::puts(misstep::progress_text(result).c_str());
}
