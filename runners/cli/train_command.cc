#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <iostream>
#include <map>

#include "runners/cli/commands.h"
#include "runners/submission.h"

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
    // For a run that hangs. Not at once, since `timeout` and launchers send one signal twice.
    if (time(nullptr) - first_at > kPatienceSeconds) _exit(128 + signal);
  };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction earlier {};
    sigaction(signal, nullptr, &earlier);
    if (signal != SIGHUP || earlier.sa_handler != SIG_IGN)
      sigaction(signal, &action, nullptr);  // Respects nohup.
  }
  std::signal(SIGPIPE, SIG_IGN);
}

void AddRunFlags(CLI::App& train, TrainOptions& options) {
  const CLI::Validator count = Between(1, 1e12, "a count from 1 to 10^12");
  train.add_option("--model", options.model,
                   "fashion_resnet, which is the default with --submission, or resnet50_v1.5");
  train.add_option("--data_name", options.data_name, "The model's own data by default")
      ->transform(CLI::IsMember({"fashion_mnist", "synthetic"}, CLI::ignore_case));
  train.add_option("--data_dir", options.data_dir, "The folder of the data set")->capture_default_str();
  train.add_option("--batch_size", options.batch_size, "Images in a step")
      ->transform(Between(1, 65536, "a size from 1 to 65536"));
  CLI::Option* epochs =
      train.add_option("--num_epochs", options.num_epochs, "Epochs at most; may be a fraction")
          ->transform(Between(1e-9, 1e6, "a number above 0 and up to 10^6"));
  train.add_option("--num_batches", options.num_batches, "Steps at most")->transform(count)->excludes(epochs);
  train.add_option("--num_eval_batches", options.num_eval_batches, "Batches in an evaluation at most")
      ->transform(count);
  train.add_option("--seed", options.seed, "A random one by default")
      ->transform(Between(0, 0x1p63, "a seed from 0 to 2^63"));
  AddDeviceFlag(train, options.device);
  train.add_flag("--use_fp16", options.use_fp16, "Compute in half precision on a GPU's tensor cores");
}

void AddLogFlags(CLI::App& train, TrainOptions& options) {
  CLI::App& group = *train.add_option_group("Log");
  group.add_flag("--ml_perf_compliance_logging", options.compliance_logging, "Write an MLPerf log");
  group.add_option("--usage", options.log.usage, "training, hpc or demo; the model's own by default");
  group.add_option("--ruleset", options.log.ruleset, "A round such as 5.1.0, which chooses the line format");
  group.add_option("--log_file", options.log.file, "Write the log here and not to standard output");
  static const std::map<std::string, IfExists> kChoices = {
      {"fail", IfExists::kFail}, {"append", IfExists::kAppend}, {"overwrite", IfExists::kOverwrite}};
  group
      .add_option_function<std::string>(
          "--if_log_exists", [&](const std::string& choice) { options.log.if_exists = kChoices.at(choice); },
          "What to do if the log file exists; fail by default")
      ->transform(CLI::IsMember(kChoices, CLI::ignore_case));
  group
      .add_option("--log_every_n", options.log_every_n, "Steps between two records of loss and learning rate")
      ->transform(Between(1, 1e12, "a count from 1 to 10^12"))
      ->capture_default_str();
  group
      .add_option("--live_check", options.live_check,
                  "Report what breaks the rules while training, or stop at it")
      ->transform(CLI::IsMember({"off", "warn", "abort"}, CLI::ignore_case))
      ->capture_default_str();
  group.add_option("--submission_org", options.organisation, "The organisation that the log names")
      ->capture_default_str();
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
  return std::all_of(word.begin(), word.end(), plain)
             ? word
             : "'" + CLI::detail::find_and_replace(word, "'", R"('\'')") + "'";
}

std::string CommandLine(const CLI::App& train) {
  std::string line = "mlcomply-run train";
  for (const CLI::App* part : {&train, static_cast<const CLI::App*>(train.get_option_group("Log"))}) {
    for (const CLI::Option* option :
         part->get_options([](const CLI::Option* each) { return !each->empty(); }))
      line += " " + option->get_name() +
              (option->get_expected() == 0 ? "" : " " + Quoted(option->results().back()));
  }
  return line;
}

int RunTrain(const TrainOptions& options, const SubmissionOptions& submission) {
  const bool submits = !submission.folder.empty();
  if (submits && !options.log.file.empty())
    throw Error("--submission names the logs itself; leave out --log_file");
  if (!options.compliance_logging && !options.log.file.empty()) {
    std::cerr << "mlcomply-run: no log is written to --log_file without --ml_perf_compliance_logging\n";
  }
  HandleSignals();
  const Ending ending = submits ? TrainSubmission(options, submission, stop_requested, stderr)
                                : Train(options, stop_requested, stderr).ending;
  if (ending == Ending::kInterrupted) return 128 + stop_signal;
  return ending == Ending::kDiverged ? kFailed : 0;
}

}  // namespace

void AddTrainCommand(CLI::App& app, int& status) {
  const auto options = std::make_shared<TrainOptions>();
  const auto submission = std::make_shared<SubmissionOptions>();
  CLI::App& train = *app.add_subcommand("train", "Train a built-in model");
  AddRunFlags(train, *options);
  AddLogFlags(train, *options);
  AddSubmissionFlags(train, *submission);
  train.callback([options, submission, &train, &status] {
    if (options->model.empty() && submission->folder.empty())
      throw Error("--model is required: fashion_resnet or resnet50_v1.5");
    if (options->model.empty()) options->model = "fashion_resnet";
    submission->command = CommandLine(train);
    status = RunTrain(*options, *submission);
  });
}

}  // namespace mlcomply::runners
