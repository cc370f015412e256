#include <array>
#include <cstdlib>
#include <cstring>

#include "base/files/file_times.h"
#include "base/text/strings.h"
#include "bindings/c/flags.h"
#include "bindings/c/python.h"
#include "compliance/commands/command_table.h"
#include "compliance/commands/execute.h"
#include "compliance/live/live_check.h"
#include "compliance/render/formats.h"
#include "compliance/suite/json_values.h"
#include "compliance/training/log/preview.h"
#include "probes/diff/diff.h"

using namespace mlcomply;
using namespace mlcomply::bindings;
using namespace mlcomply::compliance;

namespace {

void HandOver(const std::string& text, char** json) {
  if (json == nullptr) return;
  *json = strdup(text.c_str());
  if (*json == nullptr) throw std::bad_alloc();
}

// The options have the flags' names, with _ for each -. "logs" are further operands.
Request MakeRequest(const char* command, std::initializer_list<const char*> paths, const char* options_json) {
  Request request;
  request.command = command;
  for (const char* path : paths) request.operands.emplace_back(&Required(path, "the path"));
  Flags flags(options_json);
  bool has_password_file = false;
  for (const Option& each : OptionsOfCommand(command)) {
    request.Set(each, flags.TakeValue(ReplaceAll(std::string(each.name), "-", "_")));
    has_password_file = has_password_file || (each.name == "password-file" && request.Has(each));
  }
  if (request.command == "assemble") request.Set(option::kOut, std::exchange(request.operands, {})[0]);
  if (request.command == "assemble" || request.command == "plan")
    std::ranges::move(flags.TakeTexts("logs"), std::back_inserter(request.operands));
  if (const auto password = request.command == "pack" ? flags.Take<std::string>("password") : "";
      !password.empty())
    request.ask_for_password = [password] { return std::string(password); };
  flags.Finish();
  if (has_password_file && request.ask_for_password) throw Error("give either password or password_file");
  if (request.operands.empty()) throw Error("the option logs is empty; give the outputs of the jobs");
  return request;
}

struct Collector : Output {
  void Print(const Answer& answer) override { answers.push_back(answer); }

  std::vector<Answer> answers;
};

std::string RenderRound(const std::vector<Answer>& audits, const Outcome& outcome) {
  std::string markdown =
      audits.size() > 1 ? "## All submissions\n\n" + RenderMarkdown(IndexOf(audits, "submission")) : "";
  for (const Answer& audit : audits) markdown += RenderMarkdown(audit);
  const auto skipped = [](const SkippedPath& each) {
    return Value::Object{{"path", each.path}, {"cause", each.cause}};
  };
  return RenderJsonLine({{"verdict", Verdict(outcome.exit_status() == kPassed)},
                         {"audits", ToArray(audits, ToJsonObject)},
                         {"unchecked", ToArray(outcome.errors)},
                         {"skipped", ToArray(outcome.skipped, skipped)},
                         {"markdown", markdown}});
}

int Respond(const char* command, std::initializer_list<const char*> paths, const char* options_json,
            char** json, bool of_round = false) {
  if (json != nullptr) *json = nullptr;
  return Guarded([&] {
    Collector collector;
    const Outcome outcome = Execute(MakeRequest(command, paths, options_json), collector);
    if (!outcome.errors.empty() && (!of_round || collector.answers.empty())) throw Error(outcome.errors[0]);
    if (collector.answers.size() > 1 && !of_round && command == std::string_view("audit"))
      throw Error(std::string(*paths.begin()) + ": it is the folder of a round; call audit_round");
    std::string lines;
    for (const Answer& answer : of_round ? std::vector<Answer>() : collector.answers)
      lines += RenderJson(answer);
    HandOver(of_round ? RenderRound(collector.answers, outcome) : lines, json);
    if (outcome.exit_status() == kPassed) return Status();
    return Status::Failure(std::string(kNotCompliant) + "see the findings on " + *paths.begin(),
                           ErrorKind::kNotCompliant);
  });
}

}  // namespace

int mlcomply_check(const char* log, const char* options_json, char** json) {
  return Respond("check", {log}, options_json, json);
}

int mlcomply_score(const char* folder, const char* options_json, char** json) {
  return Respond("score", {folder}, options_json, json);
}

int mlcomply_audit(const char* organisation, const char* options_json, char** json) {
  return Respond("audit", {organisation}, options_json, json);
}

int mlcomply_plan(const char* benchmark, const char* options_json, char** json) {
  return Respond("plan", {benchmark}, options_json, json);
}

int mlcomply_show(const char* log, const char* options_json, char** json) {
  return Respond("show", {log}, options_json, json);
}

int mlcomply_assemble(const char* organisation, const char* options_json, char** json) {
  return Respond("assemble", {organisation}, options_json, json);
}

int mlcomply_pack(const char* organisation, const char* options_json, char** json) {
  return Respond("pack", {organisation}, options_json, json);
}

int mlcomply_compare(const char* a, const char* b, const char* options_json, char** json) {
  return Respond("compare", {a, b}, options_json, json);
}

int mlcomply_audit_round(const char* folder, const char* options_json, char** json) {
  return Respond("audit", {folder}, options_json, json, /*of_round=*/true);
}

int mlcomply_diff(const char* a, const char* b, const char* options_json, char** json) {
  if (json != nullptr) *json = nullptr;
  bool equal = true;
  const int code = Guarded([&] {
    Flags flags(options_json);
    DiffOptions options{.threshold = flags.TakeNumber("threshold", DiffOptions().threshold),
                        .rtol = flags.TakeNumber("rtol", 0),
                        .only_first = flags.Take<bool>("only_first", true),
                        .tensor_names = flags.TakeTexts("tensor_names"),
                        .topo_file = flags.Take<std::string>("topo_file"),
                        .ignore_missing = flags.Take<bool>("ignore_missing")};
    if (const auto step = flags.Take<int64_t>("step", -1); step >= 0) options.step = step;
    flags.Finish();
    const DiffReport report = Diff(&Required(a, "the first path"), &Required(b, "the second path"), options);
    HandOver(RenderJson(report), json);
    equal = report.equal();
    return equal ? Status() : Status::Failure(RenderText(report));
  });
  return equal ? code : MLCOMPLY_DIFFERENT;
}

int mlcomply_python_preview(const char* benchmark, const char* options_json, char** json) {
  if (json != nullptr) *json = nullptr;
  return Guarded([&] {
    static constexpr std::array kEpochUnits = {"epochs", "samples", "tokens"};
    Flags flags(options_json);
    const Checker checker({.usage = flags.Take<std::string>("usage"),
                           .ruleset = flags.Take<std::string>("ruleset"),
                           .rules = flags.TakeTexts("rules")});
    const auto values = flags.Take<Value::Object>("values");
    flags.Finish();
    const Preview preview = PreviewRun(checker, &Required(benchmark, "the benchmark"), values, NowMs());
    HandOver(RenderJsonLine(
                 {{"usage", ToString(preview.ruleset.usage)},
                  {"ruleset", ToString(preview.ruleset.round)},
                  {"progress", preview.progress},
                  {"epoch_unit", kEpochUnits[static_cast<size_t>(preview.epoch_unit)]},
                  {"missing_keys", ToArray(preview.missing_keys)},
                  {"target_reached", preview.target_reached ? Value(*preview.target_reached) : Value()}}),
             json);
    return Status();
  });
}

void mlcomply_free(char* json) { std::free(json); }
