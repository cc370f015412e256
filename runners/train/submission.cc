#include "runners/train/submission.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <set>

#include "base/files/folder.h"
#include "base/files/new_file.h"
#include "base/files/output_file.h"
#include "base/json/writer.h"
#include "compliance/training/audit/submission_rules.h"
#include "compliance/training/log/log_names.h"
#include "logger/tags/registry.h"
#include "runners/train/device_choice.h"
#include "runners/train/machine.h"
#include "runners/train/recipes.h"

namespace mlcomply::runners {
namespace {

namespace fs = std::filesystem;
using internal::MakeFolder;

std::string FolderName(std::string_view words) {
  std::string name;
  for (const unsigned char c : words) {
    if (std::isalnum(c) != 0) name += static_cast<char>(c);
    if (std::isalnum(c) == 0 && !name.empty() && name.back() != '_') name += '_';
  }
  return name.substr(0, name.find_last_not_of('_') + 1);
}

std::string LogName(int run) { return fmt::format("result_{}.txt", run); }

// A file that is there may have been completed by hand, and stays.
void WriteIfAbsent(const fs::path& path, const std::string& text) {
  if (!PathExists(path)) WriteNewFile(path, text);
}

std::string DescribeSystem(const std::string& name, const std::string& gpu, const TrainOptions& options,
                           Ruleset ruleset, int64_t hosts) {
  const char* usual_folder = FindRecipe(options.model).data_dir;
  auto known = DescribeMachine(
      gpu, options.data_dir.empty() && usual_folder != nullptr ? usual_folder : options.data_dir, hosts,
      options.ranks->size() / hosts);
  known.insert(known.end(), {{"submitter", options.organisation},
                             {"division", "closed"},
                             {"status", "Research, Development, or Internal (RDI)"},
                             {"system_name", name},
                             {"framework", "mlcomply-run"}});
  std::vector<std::string> lines;
  for (const std::string& field : compliance::SubmissionRulesOf(ruleset).system_fields) {
    const auto entry = std::ranges::find(known, field, [](const auto& each) { return each.first; });
    lines.push_back(
        fmt::format("  {}: {}", ToJson(field), ToJson(entry == known.end() ? "" : entry->second)));
  }
  return fmt::format("{{\n{}\n}}\n", fmt::join(lines, ",\n"));
}

void RefuseEarlierLogs(const fs::path& folder, IfExists if_exists, int runs) {
  if (if_exists == IfExists::kAppend)
    throw Error("a submission has one run in each log; leave out --if_log_exists append");
  if (!IsFolder(folder)) return;
  std::vector<std::string> names = ListFolder(folder);
  for (int run = 0; run < runs && if_exists == IfExists::kOverwrite; ++run) std::erase(names, LogName(run));
  const auto earlier = std::ranges::find_if(names, compliance::IsResultName);
  if (earlier == names.end()) return;
  throw Error(
      folder.string() +
      (if_exists == IfExists::kFail
           ? ": it holds logs already; give --submission another folder, or add --if_log_exists overwrite"
           : ": " + *earlier + " would stay among the new runs; remove it"));
}

}  // namespace

StopReason TrainSubmission(TrainOptions options, const SubmissionOptions& submission,
                           const std::atomic<bool>& stop, std::FILE* progress) {
  const Model& model = FindModel(FindRecipe(options.model).model);
  const Ruleset ruleset = ChooseRuleset(model, options.log.usage, options.log.ruleset);
  const compliance::RuleFileHead* benchmark =
      compliance::RuleBook::Builtin().FindBenchmark(ruleset, model.benchmark);
  if (benchmark == nullptr)
    throw Error(fmt::format("{} has no benchmark {}; choose another --usage or --ruleset", ToString(ruleset),
                            model.benchmark));
  const std::string gpu = ChooseDevice(options.device, options.precision).gpu ? GpuName() : "";
  const std::string system = FolderName(gpu.empty() ? ProcessorName() : gpu);
  const fs::path root = submission.folder;
  const fs::path logs = root / "results" / system / model.benchmark;
  const int runs = submission.runs.value_or(benchmark->runs);
  Ranks& ranks = *options.ranks;
  const int64_t hosts = ranks.Sum(ranks.place().rank_on_host == 0 ? 1 : 0);
  if (ranks.rank() == 0) {
    RefuseEarlierLogs(logs, options.log.if_exists, runs);
    MakeFolder(logs);
    WriteIfAbsent(root / "systems" / (system + ".json"),
                  DescribeSystem(system, gpu, options, ruleset, hosts));
    WriteIfAbsent(
        root / "benchmarks" / model.benchmark / "implementations" / "mlcomply-run" / "README.md",
        fmt::format("# {}\n\nThe implementation is mlcomply's built-in model. This command made the "
                    "results:\n\n    {}\n",
                    model.name, submission.command));
  }

  options.compliance_logging = true;
  std::set<uint64_t> seeds;
  StopReason worst = StopReason::kReachedTarget;
  for (int run = 0; run < runs; ++run) {
    if (ranks.Max(stop ? 1 : 0) != 0) return StopReason::kInterrupted;
    do {
      options.seed = std::random_device()();
    } while (!seeds.insert(*options.seed).second);
    options.log.file = logs / LogName(run);
    if (progress != nullptr && ranks.rank() == 0)
      std::fputs(fmt::format("run {} of {}: {}\n", run + 1, runs, options.log.file).c_str(), progress);
    TrainOptions own = options;
    for (std::string* folder : {&own.saving.train_dir, &own.probes.summary_dir, &own.probes.dump_dir}) {
      if (!folder->empty()) *folder += fmt::format("/run_{}", run);
    }
    const StopReason stop_reason = Train(own, stop, progress).stop_reason;
    if (stop_reason == StopReason::kInterrupted) return stop_reason;
    worst = std::max(worst, stop_reason);
  }
  return worst;
}

}  // namespace mlcomply::runners
