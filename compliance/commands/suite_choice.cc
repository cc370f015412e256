#include "compliance/commands/suite_choice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/files/folder.h"
#include "base/text/strings.h"
#include "compliance/commands/command_table.h"

namespace mlcomply::compliance {
namespace {

// It is null without --usage.
const Suite* NamedSuite(const Request& request) {
  std::vector<std::string_view> usages;
  for (const Suite* suite : AllSuites()) {
    if (std::ranges::count(suite->usages(), LowerCase(request.Text(option::kUsage))) > 0) return suite;
    std::ranges::copy(suite->usages(), std::back_inserter(usages));
  }
  if (request.Text(option::kUsage).empty()) return nullptr;
  throw Error(fmt::format("unknown usage '{}'; choose one of: {}", request.Text(option::kUsage),
                          fmt::join(usages, ", ")));
}

const Suite* SuiteOfPath(const std::string& path) {
  for (const Suite* suite : AllSuites()) {
    if (suite->ClaimsPath(path)) return suite;
  }
  return AllSuites().back();
}

// Two suites may have a benchmark of one name. An option or a log of one then decides.
const Suite* SuiteOfBenchmark(const Request& request, Reply& reply) {
  const std::vector<const Suite*> suites = AllSuites();
  for (const Suite* suite : suites) {
    const auto is_given = [&](const Option& each) { return request.Has(each); };
    if (std::ranges::any_of(suite->options(), is_given) ||
        (request.operands.size() > 1 && suite->ClaimsPath(request.operands[1])))
      return suite;
  }
  if (request.operands.empty()) return suites.back();
  const bool of_the_last = suites.back()->HasBenchmark(request.operands[0], request);
  // The others' rules are not read unless the answer may be meant for them.
  for (size_t i = 0; i + 1 < suites.size() && (!of_the_last || request.command == "plan"); ++i) {
    if (!suites[i]->HasBenchmark(request.operands[0], request)) continue;
    if (!of_the_last) return suites[i];
    reply.Notify(fmt::format("{0} has a {1} too; --usage {0} chooses that", suites[i]->usages()[0],
                             request.operands[0]));
  }
  return suites.back();
}

void RefuseOthersOptions(const Request& request, const std::vector<SuiteRequest>& chosen, Reply& reply,
                         bool shows_notices) {
  for (const Suite* suite : AllSuites()) {
    if (std::ranges::count(chosen, suite, &SuiteRequest::suite) > 0) continue;
    for (const Option& each : suite->options()) {
      if (!request.Has(each)) continue;
      const std::string fault = fmt::format("--{} is for {}, and this is {}", each.name, suite->usages()[0],
                                            chosen[0].suite->usages()[0]);
      if (each.type != Option::Type::kSwitch || !shows_notices) throw Error(fault + "; leave it out");
      reply.Notify(fault + ", so it has no effect");
    }
  }
}

}  // namespace

std::vector<SuiteRequest> ChooseSuites(const Request& request, Reply& reply, bool shows_notices) {
  using Operands = CommandInfo::Operands;
  const Operands kind = InfoOfCommand(request.command).operands;
  std::vector<SuiteRequest> chosen;
  if (const Suite* named = NamedSuite(request); named != nullptr || kind == Operands::kBenchmark) {
    chosen.push_back({named != nullptr ? named : SuiteOfBenchmark(request, reply), request});
  } else {
    std::vector<const Suite*> owners(request.operands.size());
    ForEachInParallel(owners.size(), option::JobsOf(request),
                      [&](size_t i) { owners[i] = SuiteOfPath(request.operands[i]); });
    if (request.command == "compare" && owners[0] != owners[1] &&
        std::ranges::all_of(request.operands, PathExists))
      throw Error(fmt::format("{} is of {}, and {} is of {}; compare two of one suite", request.operands[0],
                              owners[0]->usages()[0], request.operands[1], owners[1]->usages()[0]));
    for (const Suite* suite : AllSuites()) {
      if (std::ranges::count(owners, suite) == 0 || (kind == Operands::kTogether && !chosen.empty()))
        continue;
      std::vector<std::string>& operands = chosen.emplace_back(SuiteRequest{suite, request}).request.operands;
      if (kind == Operands::kTogether) continue;
      operands.clear();
      for (size_t i = 0; i < owners.size(); ++i) {
        if (owners[i] == suite) operands.push_back(request.operands[i]);
      }
    }
  }
  RefuseOthersOptions(request, chosen, reply, shows_notices);
  return chosen;
}

LiveCheckers MakeLiveCheckers(const Request& request) {
  const Suite* named = NamedSuite(request);
  LiveCheckers checkers;
  size_t refusals = 0;
  for (const Suite* suite : AllSuites()) {
    try {
      if (auto checker = named == nullptr || named == suite ? suite->MakeLiveChecker(request) : nullptr)
        checkers.push_back(std::move(checker));
    } catch (const Error&) {
      // Only another suite may have the round. This one's runs are then judged by their own.
      Request without_round = request;
      without_round.Unset(option::kRuleset);
      checkers.push_back(suite->MakeLiveChecker(without_round));
      if (named != nullptr || (++refusals == checkers.size() && suite == AllSuites().back())) throw;
    }
  }
  if (checkers.empty())
    throw Error(fmt::format("{} has no live check; use `mlcomply check` on the finished logs",
                            request.Text(option::kUsage)));
  return checkers;
}

}  // namespace mlcomply::compliance
