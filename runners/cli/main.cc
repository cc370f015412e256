// mlcomply-run: the program that computes.
#include <iostream>

#include "runners/cli/commands.h"

int main(int argc, char** argv) {
  using namespace mlcomply::runners;
  try {
    CLI::App app("Trains a model and, with one flag, writes its MLPerf log.", "mlcomply-run");
    app.require_subcommand(1);
    int status = 0;
    AddTrainCommand(app, status);
    AddBenchCommand(app, status);
    try {
      app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? 0 : kCannotRun;
    }
    return status;
  } catch (const std::exception& error) {
    std::cerr << "mlcomply-run: error: " << error.what() << '\n';
    return kCannotRun;
  }
}
