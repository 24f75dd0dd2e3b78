#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "misstep/report/result.hpp"

// The phrases that all reports share. What these give is printable, and on one line.
namespace misstep {

std::string one_line(std::string_view text);
std::string grouped(std::uint64_t number);                         // "12,345"
std::string counted(std::uint64_t number, std::string_view noun);  // "1 step", "2 steps"
std::string how_often(std::uint64_t times);                        // "once", "12 times"
std::string roughly(Duration duration);                            // "0.41ms", "1.2s", "7h59m"
std::string percentage(std::size_t part, std::size_t whole);       // "100%" only where nothing is missing

// "'cancel' was accepted in 'delivered', where the model refuses it"
std::string headline(const Finding& finding);
std::string reproduction_record(const Finding& finding);  // "reproduced in 2 of 2 runs"; empty before any
// "reproduced in 2 of 2 runs, shrunk from 17 steps, seen 12 times"
std::string track_record(const Finding& finding);
std::string role_of(const ExchangeEvidence& exchange);  // "observe", "call 2: refund"
std::string place_of(const ModelLine& line);            // "models/order.yaml:8"
std::string replay_command(const std::string& file, const std::string& target);

std::string verdict(const Result& result);  // "2 findings", "Nothing found"
std::string effort(const Result& result);   // "412 requests in 31 sequences, 1.2s, seed 7"
// What a reader must know to trust the verdict: trouble, outages, leftovers, notes.
std::vector<std::string> caveats(const Result& result);
std::string coverage_label(const CoverageSet& set);  // "valid transitions"

}  // namespace misstep
