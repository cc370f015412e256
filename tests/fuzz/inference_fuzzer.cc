#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/text/strings.h"
#include "compliance/inference/check.h"
#include "compliance/inference/suite/answers.h"
#include "compliance/render/formats.h"
#include "compliance/render/spreadsheets/spreadsheets.h"

// The input is files of a submission to Inference, with a form feed between them. The first line of each is
// its index in kFiles, as a letter from "a" on.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace mlcomply::compliance;
  namespace fs = std::filesystem;
  static constexpr std::array kFiles = {"performance/run_1/mlperf_log_detail.txt",
                                        "accuracy/mlperf_log_detail.txt",
                                        "accuracy/accuracy.txt",
                                        "../../../../systems/box.json",
                                        "../../../../systems/box_power.yaml",
                                        "measurements.json",
                                        "TEST06/verify_accuracy.txt",
                                        "performance/power/client.json",
                                        "performance/power/server.json",
                                        "performance/power/ptd_logs.txt",
                                        "performance/run_1/spl.txt",
                                        "performance/ranging/spl.txt",
                                        "performance/ranging/mlperf_log_detail.txt",
                                        "config.yaml",
                                        "performance/result_summary.json",
                                        "accuracy/accuracy_results.json"};
  static const fs::path root = fs::temp_directory_path() / ("mlcomply-fuzz-" + std::to_string(getpid()));
  const fs::path result = root / "closed/Org/results/box/llama3.1-8b/Server";
  fs::create_directories(result);
  for (const std::string_view part : mlcomply::Split({data, size}, '\f')) {
    if (part.size() < 2) continue;
    const fs::path path =
        (result / kFiles[static_cast<unsigned char>(part[0] - 'a') % kFiles.size()]).lexically_normal();
    fs::create_directories(path.parent_path());
    std::ofstream(path) << part.substr(2);
  }
  const inference::Audit audit = inference::AuditSubmission(root, {.ruleset = "6.1"});
  const Answer answer = inference::AnswerOf(audit, /*for_page=*/true);
  if (RenderHtml({"submission", {answer}}).find("<script") != std::string::npos) std::abort();
  const std::string shown =
      RenderText(answer, false) + RenderJson(answer) + RenderCsv({inference::SummarySheet({audit})});
  if (shown.find('\x1b') != std::string::npos) std::abort();
  if (audit.results.front().passed && !audit.results.front().figure) std::abort();
  fs::remove_all(root);
  return 0;
}
