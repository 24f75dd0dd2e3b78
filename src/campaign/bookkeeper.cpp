#include "bookkeeper.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "misstep/report/run_folder.hpp"

namespace misstep {

Bookkeeper::Bookkeeper(const Executor& executor, CampaignOptions& options)
    : executor_(executor),
      folder_(options.folder),
      result_(std::move(options.resumed).value_or(Result{.seed = options.seed, .began = timestamp_now()})),
      before_{result_.elapsed, result_.requests, result_.lost_replies, result_.steps, result_.outages.size()},
      coverage_(executor.config(), result_),
      charts_(*executor.config().model, result_),
      casebook_(executor.config(), options.folder),
      began_(executor.loop().now()) {
  const Config& config = executor.config();
  result_.model_name = config.model->name;
  result_.config = std::filesystem::absolute(config.path).lexically_normal();
  result_.target = executor.secrets().mask(config.endpoint.text);
  result_.target_given = options.target_given;
  result_.finished = false;
  result_.trouble.clear();
}

void Bookkeeper::note(std::string sentence) {
  if (std::ranges::count(result_.notes, sentence) == 0) result_.notes.push_back(std::move(sentence));
}

void Bookkeeper::refresh(bool is_last) {
  const Link& link = executor_.link();
  result_.elapsed = before_.elapsed + running_for();
  result_.requests = before_.requests + link.requests();
  result_.lost_replies = before_.lost_replies + executor_.lost_replies();
  result_.outages.resize(before_.outages);
  for (const Link::Outage& outage : link.outages()) {
    result_.outages.push_back({outage.timestamp, before_.elapsed + (outage.began - began_),
                               outage.ended.value_or(executor_.loop().now()) - outage.began, outage.cause});
  }
  result_.findings = casebook_.findings();
  for (const Case& each : casebook_.cases()) {
    if (each.finding && each.closed) coverage_.record_failure(each.trial.signature);
  }
  charts_.sample(coverage_.covered_count(), is_last);
  result_.finished = is_last;
}

void Bookkeeper::write(bool is_last) try {
  if (folder_.empty()) return;
  casebook_.save(is_last);
  write_report_json(folder_, result_);
  if (is_last) write_final_reports(folder_, result_);
  writing_fails_ = false;
} catch (const std::system_error& error) {
  if (!std::exchange(writing_fails_, true) || is_last) spdlog::error("{}", error.what());
}

void Bookkeeper::publish() {
  refresh(false);
  write(false);
}

void Bookkeeper::publish_finally() {
  refresh(true);
  write(true);
}

}  // namespace misstep
