// mlcomply-run: the program that computes.
#include <iostream>

#include "base/files/new_file.h"
#include "base/status.h"
#include "compliance/cli/shared/completions.h"
#include "runners/cli/commands.h"

int mlcomply::runners::Report(const std::exception& error, const std::string& prefix) {
  std::cerr << "mlcomply-run: error: " + prefix + error.what() + '\n';
  return ErrorKindOf(error) == ErrorKind::kNotCompliant ? kFailed : kCannotRun;
}

int main(int argc, char** argv) {
  using namespace mlcomply::runners;
  mlcomply::RemoveDraftOnSignals();
  try {
    CLI::App app("Trains a model and, with one flag, writes its MLPerf log.", "mlcomply-run");
    app.require_subcommand(1);
    int status = 0;
    AddTrainCommand(app, status);
    AddDivergeCommand(app, status);
    AddBenchCommand(app, status);
    mlcomply::compliance::AddVersionAndCompletions(app);
    try {
      app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? 0 : kCannotRun;
    }
    return status;
  } catch (const std::exception& error) {
    return Report(error);
  }
}
