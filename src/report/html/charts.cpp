#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>

#include <fmt/core.h>

#include "../wording.hpp"
#include "layout.hpp"
#include "views.hpp"

namespace misstep {
namespace {

// The plot's size in chart.svg.
constexpr Point plot_size{280, 110};

struct Series {
  std::string name;
  std::vector<Point> points;  // seconds, and a value
};

struct Chart {
  std::string title;
  std::string unit;
  std::vector<Series> series;
};

// The least of 1, 2, 4, 6, 8 or 10 times a power of ten that is at least `value`.
double round_ceiling(double value) {
  if (value <= 0) return 0;
  const double power = std::pow(10, std::floor(std::log10(value)));
  return value <= power ? power : 2 * std::ceil(value / power / 2) * power;
}

std::string axis_number(double value) {
  for (const auto& [size, letter] : {std::pair(1e9, "G"), std::pair(1e6, "M"), std::pair(1e3, "k")}) {
    if (std::abs(value) >= size) return fmt::format("{:.3g}{}", value / size, letter);
  }
  return fmt::format("{:.3g}", value);
}

Value chart_view(const Chart& chart, const Result& result) {
  const Duration length = std::max(result.samples.back().at, Duration(1));
  double low = 0, high = 0;
  for (const Series& series : chart.series) {
    for (const Point& point : series.points) {
      low = std::min(low, -round_ceiling(-point.y));
      high = std::max(high, round_ceiling(point.y));
    }
  }
  if (high == low) high = 1;
  const auto x_of = [&](double seconds) { return std::min(1.0, seconds / in_seconds(length)) * plot_size.x; };
  const auto y_of = [&](double value) { return (high - value) / (high - low) * plot_size.y; };
  const auto line_view = [&](const Series& series) {
    std::string points;
    for (const Point& point : series.points)
      points += fmt::format("{:.1f},{:.1f} ", x_of(point.x), y_of(point.y));
    return Value::Object{
        {"name", series.name}, {"points", points}, {"number", &series - chart.series.data()}};
  };
  const auto band_view = [&](const Outage& outage) {
    const double left = x_of(in_seconds(outage.at));
    return Value::Object{{"x", left},
                         {"width", std::max(1.0, x_of(in_seconds(outage.at + outage.length)) - left)}};
  };
  const auto level_view = [&](double value) {
    return Value::Object{{"y", y_of(value)}, {"label", axis_number(value)}};
  };
  return Value::Object{{"title", chart.title},
                       {"unit", chart.unit},
                       {"lines", list_of(chart.series, line_view)},
                       {"bands", list_of(result.outages, band_view)},
                       {"levels", list_of(std::array{low, (low + high) / 2, high}, level_view)},
                       {"middle", roughly(length / 2)},
                       {"end", roughly(length)}};
}

Chart coverage_chart(const Result& result) {
  std::size_t all = 0;
  for (const CoverageSet& set : result.coverage) all += set.covered.size();
  Series covered{.points = {{0, 0}}};
  for (const Sample& sample : result.samples) {
    covered.points.push_back({in_seconds(sample.at), 100 * static_cast<double>(sample.covered) /
                                                         static_cast<double>(std::max<std::size_t>(all, 1))});
  }
  return {"Coverage", "% of all kinds together", {covered}};
}

// Each rate is drawn level across the interval that it was measured over. A very short one would be noise.
Chart throughput_chart(const Result& result) {
  const Duration shortest = result.samples.back().at / 100;
  Series rate;
  Duration since{};
  std::uint64_t before = 0;
  for (const Sample& sample : result.samples) {
    if (sample.at <= since + shortest || sample.requests < before) continue;
    const double per_second = static_cast<double>(sample.requests - before) / in_seconds(sample.at - since);
    rate.points.insert(rate.points.end(),
                       {{in_seconds(since), per_second}, {in_seconds(sample.at), per_second}});
    since = sample.at;
    before = sample.requests;
  }
  return {"Throughput", "requests a second", {rate}};
}

void add_gauge_charts(const Result& result, std::vector<Chart>& charts) {
  std::map<std::string, Series> gauges;
  for (const Sample& sample : result.samples) {
    for (const auto& [name, value] : sample.gauges)
      gauges[name].points.push_back({in_seconds(sample.at), value});
  }
  for (const auto& [name, series] : gauges) charts.push_back({name, "gauge", {series}});
}

// Of many events, the slowest.
void add_latency_charts(const Result& result, std::vector<Chart>& charts) {
  constexpr std::size_t most_events = 12;
  std::map<std::string, std::array<Series, 3>> events;
  for (const Sample& sample : result.samples) {
    for (const auto& [event, latency] : sample.latency) {
      auto& lines =
          events.try_emplace(event, std::array{Series{"median"}, Series{"p95"}, Series{"p99"}}).first->second;
      const std::array levels{latency.median, latency.p95, latency.p99};
      for (std::size_t line = 0; line < lines.size(); ++line)
        lines[line].points.push_back({in_seconds(sample.at), 1000 * in_seconds(levels[line])});
    }
  }
  std::multimap<double, Chart, std::greater<>> slowest;
  for (const auto& [event, lines] : events) {
    if (lines[1].points.size() < 2) continue;
    slowest.emplace(std::ranges::max(lines[1].points, {}, &Point::y).y,
                    Chart{event, "latency in ms", {lines.begin(), lines.end()}});
  }
  for (const auto& entry : slowest | std::views::take(most_events)) charts.push_back(entry.second);
}

// The middle of the bucket in which that share of the requests is reached.
std::string latency_percentile(const Latency& latency, std::uint64_t count, double share) {
  constexpr int last_bucket = 160;  // 13 days
  std::uint64_t below = 0;
  for (const auto& [bucket, requests] : latency.buckets) {
    below += requests;
    if (static_cast<double>(below) >= share * static_cast<double>(count)) {
      return roughly(Duration(std::llround(std::exp2((std::min(bucket, last_bucket) + 0.5) / 4))));
    }
  }
  return {};
}

}  // namespace

Value charts_view(const Result& result) {
  if (result.samples.size() < 2) return Value::List{};
  std::vector charts{coverage_chart(result), throughput_chart(result)};
  add_gauge_charts(result, charts);
  add_latency_charts(result, charts);
  return list_of(charts, [&](const Chart& chart) { return chart_view(chart, result); });
}

Value latency_view(std::span<const Latency> latency) {
  return list_of(latency, [](const Latency& of_event) {
    std::uint64_t count = 0;
    for (const auto& bucket : of_event.buckets) count += bucket.second;
    return Value::Object{{"event", of_event.event},
                         {"count", grouped(count)},
                         {"median", latency_percentile(of_event, count, 0.5)},
                         {"p95", latency_percentile(of_event, count, 0.95)},
                         {"p99", latency_percentile(of_event, count, 0.99)}};
  });
}

}  // namespace misstep
