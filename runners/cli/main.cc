// mlcomply-run: the program that computes.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <atomic>
#include <csignal>
#include <iostream>
#include <map>

#include "runners/train.h"

namespace mlcomply::runners {
namespace {

constexpr int kDiverged = 1;
constexpr int kCannotRun = 2;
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

// Unlike CLI::Range it refuses NaN, and unlike the parser itself a number that overflows.
// It drops leading zeros, which the parser would take for octal.
CLI::Validator Between(double least, double most, const std::string& words) {
  return {[=](std::string& text) {
            while (text.size() > 1 && text[0] == '0' && std::isdigit(text[1]) != 0) text.erase(0, 1);
            char* end = nullptr;
            const double number = std::strtod(text.c_str(), &end);
            return end != text.c_str() && *end == '\0' && number >= least && number <= most
                       ? std::string()
                       : "'" + text + "' is not " + words;
          },
          ""};
}

void AddRunFlags(CLI::App& train, TrainOptions& options) {
  const CLI::Validator count = Between(1, 1e12, "a count from 1 to 10^12");
  train.add_option("--model", options.model, "fashion_resnet or resnet50_v1.5")->required();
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
  train.add_option("--device", options.device, "Where to train")
      ->transform(CLI::IsMember({"auto", "cpu", "cuda"}, CLI::ignore_case))
      ->capture_default_str();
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
  group.add_option("--submission_org", options.organisation, "The organisation that the log names")
      ->capture_default_str();
}

int RunTrain(const TrainOptions& options) {
  if (!options.compliance_logging && !options.log.file.empty()) {
    std::cerr << "mlcomply-run: no log is written to --log_file without --ml_perf_compliance_logging\n";
  }
  HandleSignals();
  const Ending ending = Train(options, stop_requested, stderr).ending;
  if (ending == Ending::kInterrupted) return 128 + stop_signal;
  return ending == Ending::kDiverged ? kDiverged : 0;
}

int Main(int argc, char** argv) {
  CLI::App app("Trains a model and, with one flag, writes its MLPerf log.", "mlcomply-run");
  app.require_subcommand(1);
  TrainOptions options;
  CLI::App& train = *app.add_subcommand("train", "Train a built-in model");
  AddRunFlags(train, options);
  AddLogFlags(train, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kCannotRun;
  }
  return RunTrain(options);
}

}  // namespace
}  // namespace mlcomply::runners

int main(int argc, char** argv) {
  try {
    return mlcomply::runners::Main(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "mlcomply-run: error: " << error.what() << '\n';
    return mlcomply::runners::kCannotRun;
  }
}
