#pragma once

#include <filesystem>

#include "compliance/training/audit/audit.h"
#include "compliance/training/audit/submission_rules.h"
#include "tests/compliance/sample_logs.h"

namespace mlcomply::testing {

// A made-up submission to 5.1.0 that passes without a finding: five runs of retinanet on one system.
struct SampleSubmission {
  // The run begins `index` hours after the first. The reference converges after 4 epochs.
  static SampleLog Run(int index, double minutes, int epochs = 4) {
    SampleLog log;
    log.Add("submission_benchmark", "retinanet")
        .Add("submission_org", "Org")
        .Add("submission_platform", "box");
    log.Add("submission_division", "closed")
        .Add("cache_clear", true)
        .Add("init_start")
        .Add("seed", 70001 * (index + 1));
    log.Add("global_batch_size", 256).Add("gradient_accumulation_steps", 1).Add("opt_name", "adam");
    log.Add("opt_base_learning_rate", 1e-4)
        .Add("opt_weight_decay", 0)
        .Add("opt_learning_rate_warmup_epochs", 1);
    log.Add("opt_learning_rate_warmup_factor", 1e-3).Add("train_samples", 1000).Add("eval_samples", 100);
    log.Add("init_stop").Add("run_start");
    for (int epoch = 1; epoch <= epochs; ++epoch) {
      for (const char* key : {"epoch_start", "epoch_stop", "eval_start", "eval_stop"})
        log.Add(key, {}, {{"epoch_num", epoch}});
      log.Add("eval_accuracy", (0.3401 + index / 1031.0) * epoch / epochs, {{"epoch_num", epoch}});
    }
    log.Add("run_stop", {}, {{"status", "success"}});
    for (Event& event : log.events) event.time_ms += index * 36e5;
    log["run_stop"].time_ms = log["run_start"].time_ms + minutes * 6e4;
    return log;
  }

  SampleSubmission() {
    for (int i = 0; i < 5; ++i) Put(i, Run(i, 10 + i));
    for (const std::string& field : compliance::SubmissionRulesOf({Usage::kTraining, {5, 1}}).system_fields)
      system.emplace_back(field, "1");
    Describe("submitter", "Org");
    Describe("status", "Preview");
    Describe("division", "closed");
    Write("benchmarks/retinanet/implementations/own/README.md", "It is made up.\n");
  }

  void Write(const std::string& relative, std::string_view text) const {
    std::filesystem::create_directories(std::filesystem::path(root + relative).parent_path());
    WriteFile(root + relative, text);
  }

  void Put(int index, const SampleLog& log) const {
    Write(kResult + "result_" + std::to_string(index) + ".txt", log.Text());
  }

  void Describe(const std::string& field, const Value& value) {
    std::erase_if(system, [&](const auto& member) { return member.first == field; });
    if (!value.is_null()) system.emplace_back(field, value);
    Write("systems/box.json", ToJson(system));
  }

  // `watts` once a second over the run, from one node.
  void Meter(int index, double minutes, double watts, int every_seconds = 1) const {
    SampleLog log;
    log.Add("power_measurement_start");
    for (int second = 0; second < minutes * 60; second += every_seconds) log.Add("power_reading", watts);
    double time_ms = Run(index, minutes)["run_start"].time_ms;
    for (Event& event : log.events) event.time_ms = std::exchange(time_ms, time_ms + 1000.0 * every_seconds);
    Write(kResult + "power/result_" + std::to_string(index) + "/node_0.txt", log.Text());
  }

  compliance::Audit Audited(const compliance::AuditOptions& options = {},
                            const compliance::CheckOptions& checking = {}) const {
    return AuditSubmission(compliance::Checker(checking), root, options);
  }

  static inline const std::string kResult = "results/box/retinanet/";
  const std::string root = ScratchPath("Org/");
  Value::Object system;
};

// "pass" or "fail", and each kind of finding once, as in "error[too-fast]".
inline std::string Kinds(bool passed, const std::vector<compliance::Finding>& findings) {
  static const Strings kSeverities = {"error", "warning", "advice"};
  std::string summary = passed ? "pass" : "fail";
  for (const compliance::Finding& finding : findings) {
    const std::string kind =
        " " + kSeverities[static_cast<size_t>(finding.severity)] + "[" + finding.rule + "]";
    if (CountOf(summary, kind) == 0) summary += kind;
  }
  return summary;
}

inline std::string Kinds(const compliance::Audit& audit) { return Kinds(audit.passed, AllFindings(audit)); }
inline std::string Kinds(const compliance::Result& result) { return Kinds(result.passed, result.findings); }

}  // namespace mlcomply::testing
