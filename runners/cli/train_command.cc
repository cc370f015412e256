#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <iostream>

#include "base/text/strings.h"
#include "runners/cli/commands.h"
#include "runners/executor/ranks/mpi_ranks.h"
#include "runners/train/submission.h"

namespace mlcomply::runners {
namespace {

constexpr time_t kPatienceSeconds = 5;

std::atomic<bool> stop_requested{false};
std::atomic<int> stop_signal{0};

// Ctrl-C, a scheduler's time limit and a closed terminal all end the run with a whole log.
void HandleSignals() {
  struct sigaction action {};
  action.sa_handler = [](int signal) {
    static std::atomic<time_t> first_at{0};
    if (!stop_requested) first_at = time(nullptr);
    stop_signal = signal;
    stop_requested = true;
    // A later signal ends a run that hangs. It must not do so at once, since `timeout` and launchers send one
    // signal twice.
    if (time(nullptr) - first_at > kPatienceSeconds) _exit(128 + signal);
  };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction earlier {};
    sigaction(signal, nullptr, &earlier);
    if (signal != SIGHUP || earlier.sa_handler != SIG_IGN)
      sigaction(signal, &action, nullptr);  // This respects nohup.
  }
  std::signal(SIGPIPE, SIG_IGN);
}

void AddSubmissionFlags(CLI::App& train, SubmissionOptions& submission) {
  CLI::Option* folder = train
                            .add_option("--submission", submission.folder,
                                        "Train several times, and write a submission to this folder")
                            ->type_name("DIR")
                            ->excludes("--seed");
  train.add_option("--runs", submission.runs, "How many times; by default as a result takes")
      ->transform(Between(1, 1000, "a count from 1 to 1000"))
      ->needs(folder);
}

std::string Quoted(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::strchr("_-./", c) != nullptr;
  };
  return std::all_of(word.begin(), word.end(), plain) ? word : "'" + ReplaceAll(word, "'", R"('\'')") + "'";
}

std::string CommandLine(const CLI::App& train) {
  std::string line = "mlcomply-run train";
  std::vector<const CLI::App*> parts = train.get_subcommands([](const CLI::App*) { return true; });
  parts.insert(parts.begin(), &train);
  for (const CLI::App* part : parts) {
    for (const CLI::Option* option :
         part->get_options([](const CLI::Option* each) { return !each->empty(); }))
      line += " " + option->get_name() +
              (option->get_expected() == 0 ? "" : " " + Quoted(CLI::detail::join(option->results())));
  }
  return line;
}

int RunTrain(const TrainOptions& options, const SubmissionOptions& submission) {
  const bool submits = !submission.folder.empty();
  if (submits && !options.log.file.empty())
    throw Error("--submission names the logs itself; leave out --log_file");
  if (submits && options.saving.resume) throw Error("a submission's runs are whole; leave out --resume");
  if (options.ranks->rank() == 0 && !options.compliance_logging && !options.log.file.empty()) {
    std::cerr << "mlcomply-run: no log is written to --log_file without --ml_perf_compliance_logging\n";
  }
  HandleSignals();
  const StopReason stop_reason = submits ? TrainSubmission(options, submission, stop_requested, stderr)
                                         : Train(options, stop_requested, stderr).stop_reason;
  if (stop_reason == StopReason::kInterrupted) return 128 + (stop_signal != 0 ? stop_signal.load() : SIGTERM);
  return stop_reason == StopReason::kDiverged ? kFailed : 0;
}

int RunAsRank(TrainOptions options, const SubmissionOptions& submission, double rank_timeout) {
  const std::unique_ptr<Ranks> ranks = JoinJob(rank_timeout);
  options.ranks = ranks.get();
  try {
    return RunTrain(options, submission);
  } catch (const std::exception& error) {
    const int status = Report(error, ranks->size() > 1 ? "rank " + std::to_string(ranks->rank()) + ": " : "");
    ranks->Abort(status);
    return status;
  }
}

}  // namespace

void AddTrainCommand(CLI::App& app, int& status) {
  const auto options = std::make_shared<TrainOptions>();
  const auto submission = std::make_shared<SubmissionOptions>();
  const auto rank_timeout = std::make_shared<double>(Ranks::Place().timeout_seconds);
  CLI::App& train = *app.add_subcommand("train", "Train a built-in model");
  AddTrainFlags(train, *options);
  AddSubmissionFlags(train, *submission);
  train.add_option("--rank_timeout", *rank_timeout, "Seconds to wait for another rank")
      ->transform(Between(1, 1e6, "a time from 1 to 10^6"))
      ->capture_default_str();
  train.callback([options, submission, rank_timeout, &train, &status] {
    if (options->model.empty() && submission->folder.empty())
      throw Error("--model is required: fashion_resnet, resnet50_v1.5 or ssd300");
    if (options->model.empty()) options->model = "fashion_resnet";
    submission->command = CommandLine(train);
    status = RunAsRank(*options, *submission, *rank_timeout);
  });
}

}  // namespace mlcomply::runners
