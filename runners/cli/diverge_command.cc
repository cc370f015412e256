#include <iostream>

#include "base/files/folder.h"
#include "base/files/new_file.h"
#include "compliance/cli/shared/diff_flags.h"
#include "runners/cli/commands.h"
#include "runners/train/diverge.h"
#include "runners/train/saving/checkpoint.h"
#include "runners/train/saving/model_folder.h"

namespace mlcomply::runners {
namespace {

struct DivergeCommand {
  DivergeOptions options{.tensor_output_file = "./tensor_output_py"};
  compliance::DiffFlags flags;
  std::string against;
  bool output_tensor = false;
  std::string graph;

  void AddFlags(CLI::App& command) {
    command.add_option("--model_dir", options.model_dir, "As train --train_dir saves it")
        ->type_name("DIR")
        ->required();
    CLI::Option* dump = command.add_option("--tensor_file", options.tensor_file,
                                           "A dump, a folder of .npy files, or a tensor text file");
    command.add_option("--against", against, "Compare the GPU's replay, in place of a dump")
        ->transform(CLI::IsMember({"cuda"}, CLI::ignore_case))
        ->excludes(dump);
    command
        .add_option("--input_file", options.input_file,
                    "Images as .npy or as text; one image of ones by default")
        ->type_name("FILE");
    command.add_flag("--training", options.training, "Batch norm uses the batch's statistics");
    command.add_option("--output_tensor", output_tensor, "With 1, write the reference's tensors")
        ->type_name("0|1");
    command.add_option("--tensor_output_file", options.tensor_output_file, "Where to")->capture_default_str();
    command.add_option("--tensor_output_length", options.tensor_output_length,
                       "Values of each; all by default");
    command.add_option("--graph", graph, "Draw the network with the first difference marked")
        ->type_name("FILE.dot");
    flags.output_file = "./diff.txt";
    flags.AddTo(command);
  }

  // Only a file that the user has named is replaced.
  void SpareDefaultFiles(const CLI::App& command) {
    if (output_tensor && command.count("--tensor_output_file") == 0 && PathExists(options.tensor_output_file))
      throw Error(options.tensor_output_file + " exists; to replace it, name it with --tensor_output_file");
    if (command.count("--output_file") == 0 && PathExists(flags.output_file)) {
      std::cerr << "mlcomply-run: " + flags.output_file +
                       " exists, and does not get this result; to replace it, name it with --output_file\n";
      flags.output_file.clear();
    }
  }

  int Run(const CLI::App& command) {
    if (options.tensor_file.empty() && against.empty())
      throw Error("give it a dump with --tensor_file, or --against cuda");
    SpareDefaultFiles(command);
    if (!output_tensor) options.tensor_output_file.clear();
    options.diff = flags.Options();
    for (const std::string& output : {flags.output_file, options.tensor_output_file, graph}) {
      compliance::RefuseToOverwrite(output, {options.tensor_file, options.input_file, options.diff.topo_file,
                                             WeightsIn(options.model_dir), CheckpointIn(options.model_dir),
                                             options.model_dir + "/model.json"});
    }
    const Divergence found = Diverge(options);
    std::cout << flags.Render(found.report) << std::flush;
    if (!flags.output_file.empty()) ReplaceFile(flags.output_file, flags.Render(found.report));
    if (!graph.empty()) ReplaceFile(graph, found.dot);
    return found.report.equal() ? 0 : kFailed;
  }
};

}  // namespace

void AddDivergeCommand(CLI::App& app, int& status) {
  const auto diverge = std::make_shared<DivergeCommand>();
  CLI::App& command =
      *app.add_subcommand("diverge", "Replay a saved model, and name the first tensor that differs");
  diverge->AddFlags(command);
  command.callback([diverge, &command, &status] { status = diverge->Run(command); });
}

}  // namespace mlcomply::runners
