#include "runners/train/diverge.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/files/folder.h"
#include "base/files/new_file.h"
#include "base/text/printable.h"
#include "probes/diff/text_formats.h"
#include "probes/diff/text_lines.h"
#include "runners/backends/cpu/cpu_backend.h"
#include "runners/train/device_choice.h"
#include "runners/train/network_drawing.h"
#include "runners/train/recipes.h"
#include "runners/train/saving/model_folder.h"

namespace mlcomply::runners {
namespace {

std::vector<float> ReadInput(const std::string& path, ImageShape image) {
  if (path.empty())
    return std::vector<float>(image.size(), 1);  // NOLINT(modernize-return-braced-init-list): not a list.
  const Shape one = {image.channels, image.height, image.width};
  std::vector<float> values;
  if (ReadRawBeginning(path, 6) == "\x93NUMPY") {
    const internal::Tensor tensor = TensorReader::OfNpy(path).ReadAll();
    if (tensor.shape.size() >= 3 && Shape(tensor.shape.end() - 3, tensor.shape.end()) != one)
      throw Error(fmt::format("{}: its shape is {}; give it images of {}, channels first", path,
                              ShowShape(tensor.shape), ShowShape(one)));
    values = tensor.ToFloats();
  } else {
    ForEachLine(path, kLongestTensorLine, [&](const TextLine& line) {
      const std::vector<double> numbers = ParseNumbers(line.text);
      values.insert(values.end(), numbers.begin(), numbers.end());
    });
  }
  if (values.empty() || values.size() % image.size() != 0) {
    throw Error(fmt::format("{}: it gives {} values; give it the {} of each image of {}", path, values.size(),
                            image.size(), ShowShape(one)));
  }
  return values;
}

class Replayer {
 public:
  explicit Replayer(const DivergeOptions& options)
      : graph_(FindRecipe(ReadModelName(options.model_dir)).build()),
        weights_(WeightsIn(options.model_dir)),
        images_(ReadInput(options.input_file, graph_.shape(models::Graph::kInput))),
        mode_(options.training ? Mode::kTraining : Mode::kEvaluation) {}

  const models::Graph& graph() const { return graph_; }

  // Keeps the tensors of those names, or all if there are none.
  Dump Replay(bool on_gpu, const std::set<std::string>& kept) {
    const int64_t count = std::ssize(images_) / graph_.shape(models::Graph::kInput).size();
    const auto backend = on_gpu ? MakeCudaBackend(graph_, count) : MakeReferenceBackend(graph_, count);
    LoadWeights(weights_, *backend, graph_);
    Dump dump{on_gpu ? "cuda" : "the reference", {}};
    const auto record = [&](const TensorOrigin& origin, const TensorView& view) {
      if (!kept.empty() && !kept.contains(origin.name)) return;
      const auto tensor = std::make_shared<const internal::Tensor>(internal::Fetch(view));
      dump.entries.push_back({origin, std::nullopt, [tensor] { return TensorReader(tensor); }});
    };
    backend->Replay(images_, mode_, {.record = record, .inputs = true, .backward = false});
    return dump;
  }

 private:
  const models::Graph graph_;
  SafetensorsFile weights_;
  const std::vector<float> images_;
  const Mode mode_;
};

void WriteTensors(const Dump& dump, const DivergeOptions& options) {
  const std::vector<std::string>& names = options.diff.tensor_names;
  NewFile file(options.tensor_output_file, NewFile::Existing::kReplace);
  for (const DumpEntry& entry : dump.entries) {
    if (names.empty() || std::ranges::count(names, entry.origin.name) > 0)
      file.Write(TensorTextLine(entry.origin.name, entry.open().ReadAll(), options.tensor_output_length));
  }
  file.Publish();
}

bool IsOfTraining(const std::string& name) {
  return name == "loss" || name == "labels" || name.ends_with(".grad");
}

// The model's order holds, and its operators unless the topology has others.
void ForgetOrigins(Dump& dump, const std::string& topo_file) {
  for (DumpEntry& entry : dump.entries) entry.origin = {entry.origin.name};
  // As an ordered dump, it keeps its order.
  dump.ordered = true;
  if (!topo_file.empty()) ApplyTopology(dump, ReadTopology(topo_file));
  dump.ordered = false;
}

// Throws an Error if the dump has nothing that the model computes, since its input alone would agree.
std::vector<std::string> UnknownNames(const models::Graph& graph, std::set<std::string> names,
                                      const std::string& path) {
  std::erase_if(names, IsOfTraining);
  for (const models::Parameter& parameter : graph.parameters()) names.erase(parameter.name);
  names.erase("input");
  size_t computed = 0;
  for (const models::Node& node : graph.nodes()) computed += names.erase(node.name);
  if (computed > 0) return {names.begin(), names.end()};
  throw Error(fmt::format("{} has no output of the model's operators{}; name the outputs as in {} and {}",
                          path, names.empty() ? "" : ", but names such as " + Printable(*names.begin()),
                          graph.nodes()[1].name, graph.nodes().back().name));
}

void AddNotes(DiffReport& report, const std::vector<std::string>& unknown, bool lacks_training) {
  if (!unknown.empty())
    report.notes.push_back(
        fmt::format("the model lacks {} of the dump's names, such as {}", unknown.size(), unknown[0]));
  if (report.equal()) return;
  const Difference& first = report.differences[0];
  if (first.origin.name == "input" ||
      (first.origin.inputs.size() > 1 && first.inputs[0].name == "input" && !first.inputs[0].agrees))
    report.notes.emplace_back("if the dump was made from another input, name that with --input_file");
  if (lacks_training && first.origin.type == "BatchNorm")
    report.notes.emplace_back("the dump is of a training step; add --training");
}

}  // namespace

Divergence Diverge(const DivergeOptions& options) {
  const bool against_gpu = options.tensor_file.empty();
  if (const std::string why = against_gpu ? WhyNoGpu() : ""; !why.empty())
    throw Error("cannot use --against cuda: " + why);
  Replayer replayer(options);
  Dump other = against_gpu ? replayer.Replay(true, {}) : OpenDump(options.tensor_file);
  ForgetOrigins(other, options.diff.topo_file);
  std::set<std::string> names;
  for (const DumpEntry& entry : other.entries) names.insert(entry.origin.name);
  const std::vector<std::string> unknown = UnknownNames(replayer.graph(), names, other.path);
  Dump reference =
      replayer.Replay(false, options.tensor_output_file.empty() ? names : std::set<std::string>());
  if (!options.tensor_output_file.empty()) WriteTensors(reference, options);
  DiffOptions diff = options.diff;
  diff.ignore_missing = true;
  diff.topo_file.clear();
  Divergence found{Diff(std::move(other), std::move(reference), diff), ""};
  AddNotes(found.report, unknown, !options.training && std::ranges::any_of(names, IsOfTraining));
  found.dot = DrawNetwork(replayer.graph(), found.report);
  return found;
}

}  // namespace mlcomply::runners
