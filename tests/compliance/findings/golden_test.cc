// The text of each kind of finding. After a change on purpose, copy the file that a failure names.
#include <regex>

#include "compliance/render/render.h"
#include "compliance/render/training/summary.h"
#include "compliance/training/score/scorer.h"
#include "tests/compliance/sample_submission.h"

namespace mlcomply::testing {
namespace {

using namespace compliance;

SampleLog Changed(const std::string& key, const std::function<void(Event&)>& change) {
  SampleLog log = Llama();
  change(log[key]);
  return log;
}

SampleLog Relaunched() {
  SampleLog log = Llama();
  log.events.resize(4);
  log.Add("init_start").Add("init_stop").Add("run_start");
  for (Event& event : log.events) event.time_ms -= 36e5;
  std::ranges::copy(Llama().events, std::back_inserter(log.events));
  return log;
}

std::string OfBuiltinRules() {
  SampleLog minigo = SampleLog::MaskRcnnV05();
  for (Event& event : minigo.events) event.benchmark = "minigo";
  const std::string loss = SampleLog().Add("train_loss", 1).Text("", "");
  const Strings logs = {
      Changed("opt_adamw_beta_2", [](Event& event) { event.key = "opt_adamw_beta2"; }).Text(),
      Llama().Add("train_samples", 1000).Add("eval_samples", 5761).Text(),
      Llama()
          .Set("opt_name", "AdamW")
          .Set("max_sequence_length", "8192")
          .Set("opt_learning_rate_decay_steps", 1)
          .Text(),
      Llama().Set("eval_accuracy", nullptr).Text(),
      Changed("run_stop", [](Event& event) { event.metadata = Value::Object(); }).Text(),
      Llama().MoveToEnd("init_stop").Text(),
      Changed("init_start", [](Event& event) { event.time_ms -= 36e5; }).Text(),
      Llama().Set("eval_accuracy", 5.7).Text(),
      SampleLog::MaskRcnnV05().Set("eval_accuracy", Value::Object{{"epoch", 1}, {"value", 1}}).Text(),
      Llama().Set("submission_benchmark", "llama3.1_405b").Text(),
      minigo.Text(),
      Llama().Text() + ":::MLLOG {\"key\"",
      ":::MLLOG " + std::string(300, '['),
      "",
      "plain output\n",
      std::string("\xFF\xFE:\0:\0", 6),
      Llama().Text() + SampleLog::MaskRcnnV05().Text(),
      Relaunched().Text(),
      Changed("run_stop", [](Event& event) { event.time_ms -= 36e5; }).Text(),
      Changed("run_start", [](Event& event) { event.time_ms += 4000; }).Text(),
      Changed("run_stop",
              [](Event& event) {
                event.metadata = Value::Object{{"status", "aborted"}};
              })
          .Text(),
      Llama().Add("eval_accuracy", 5.5, {{"samples_count", 387072}}).Text(),
      Llama().Set("cache_clear", false).Set("opt_end_learning_rate", 1.0).Text(),
      Llama().Text() + loss + loss + "\n",
  };
  std::string text;
  for (const std::string& log : logs) text += RenderText(Checker().CheckText(log, "run.log"), false) + "\n";
  return text;
}

// The kinds that only older rounds' rules give.
std::string OfOwnRules() {
  const std::string path = ScratchPath("own.yaml");
  WriteFile(path, R"(
benchmark: own
rounds: 5.1.0
rules:
  - {key: opt_name, count: never}
  - {key: block_start, at_least: 2}
  - {key: weights_initialization, each_once: {of: metadata.tensor, names: "fc{1..3}"}}
  - {key: eval_accuracy, schedule: {of: metadata.samples_count, every: 1000}}
  - {key: both, gathers: {key: score, by: metadata.step_num, named: metadata.metric}}
)");
  SampleLog log =
      Llama().Set("submission_benchmark", "own").Add("weights_initialization", {}, {{"tensor", "fc2"}});
  for (int step = 0; step < 20000; ++step) log.Add("score", 1, {{"step_num", step}, {"metric", "a"}});
  return RenderText(Checker({.rules = {path}}).CheckText(log.Text(), "run.log"), false);
}

std::string OfOfficialRules() {
  const std::string path = ScratchPath("rules.yaml");
  WriteFile(path, R"yaml(
- KEY: {NAME: train_samples, CHECK: "v['value'] == 2 * 681143"}
- KEY: {NAME: opt_name, CHECK: "v['value'].startswith('sgd')"}
)yaml");
  const std::string text = RenderText(Checker({.config = path}).CheckText(Llama().Text(), "run.log"), false);
  return std::regex_replace(text, std::regex(R"(\S*/rules\.yaml)"), "rules.yaml");
}

// One submission with most faults that a result can have, each in a result of its own.
std::string OfASubmission() {
  SampleSubmission sample;
  const auto add = [&](const std::string& system, int epochs,
                       const std::function<void(SampleLog&, int)>& change, int runs = 5) {
    sample.Write("systems/" + system + ".json", ToJson(sample.system));
    for (int i = 0; i < runs; ++i) {
      SampleLog log = SampleSubmission::Run(i, 10 + i + system[0], epochs);
      change(log, i);
      sample.Write("results/" + system + "/retinanet/result_" + std::to_string(i) + ".txt", log.Text());
    }
  };
  add("fast", 2, [](SampleLog& log, int i) { log.Set("seed", i).Set("submission_org", "Other"); });
  add("large", 4, [](SampleLog& log, int i) {
    log.Set("global_batch_size", 99999).Set("seed", i == 4 ? Value("x") : Value(5000 + i / 2));
  });
  add(
      "mixed", 4,
      [](SampleLog& log, int i) { log.Set("global_batch_size", 256 + i).Drop(i == 0 ? "seed" : ""); }, 6);
  add("unfinished", 4, [](SampleLog& log, int i) { log.Drop(i < 2 ? "run_stop" : ""); });
  sample.Describe("accelerators_per_node", 8);
  sample.Put(1, SampleSubmission::Run(0, 10).Set("seed", 999));
  for (int i = 1; i < 5; ++i) sample.Meter(i, 10 + i, 100, 5);
  for (const char* path : {"results/box/retinanet/notes.md", "results/undescribed/retina/result_0.txt",
                           "systems/empty.json", "read me", "large"})
    sample.Write(path, "");
  std::filesystem::resize_file(sample.root + "large", 60 << 20);
  std::filesystem::create_symlink("nowhere", sample.root + "systems/gone.json");
  sample.Write("package_checker_params", "rcp_bypass\n");
  sample.Write("results/box/package_checker_params", "rcp-bypass\nseed-checker-bypass");
  sample.Write(SampleSubmission::kResult + "scaling.json", "{\"scaling_factor\": 2}");
  std::string text = RenderText(sample.Audited(), false);
  add(
      "two", 4, [](SampleLog& log, int) { log.Set("global_batch_size", 1000); }, 2);
  for (const char* system : {"two", "mixed", "large"})
    text +=
        "\n" + RenderText(ScoreFolder(Checker(), sample.root + "results/" + system + "/retinanet"), false);
  return std::regex_replace(text, std::regex(R"(\S*/Org/)"), "Org/");
}

BOOST_AUTO_TEST_SUITE(golden_test)

BOOST_AUTO_TEST_CASE(EachKindOfFindingKeepsItsText) {
  ExpectGolden(OfBuiltinRules() + OfOwnRules() + "\n" + OfOfficialRules(),
               "tests/compliance/findings/findings.golden");
}

BOOST_AUTO_TEST_CASE(ScoresAndAuditsKeepTheirText) {
  ExpectGolden(OfASubmission(), "tests/compliance/findings/submission.golden");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
