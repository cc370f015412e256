#include "runners/diverge.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compliance/diff/text_formats.h"
#include "compliance/diff/text_lines.h"
#include "compliance/reader/folder.h"
#include "logger/tensor/output_file.h"
#include "runners/cpu/cpu_backend.h"
#include "runners/device_choice.h"
#include "runners/recipes.h"
#include "runners/saving/model_folder.h"

namespace mlcomply::runners {
namespace {

using compliance::Dump;
using compliance::TensorReader;

std::vector<float> ReadInput(const std::string& path, ImageShape image) {
  if (path.empty())
    return std::vector<float>(image.size(), 1);  // NOLINT(modernize-return-braced-init-list): not a list.
  const Shape one = {image.channels, image.height, image.width};
  std::vector<float> values;
  if (compliance::ReadRawBeginning(path, 6) == "\x93NUMPY") {
    const internal::Tensor tensor = TensorReader::OfNpy(path).ReadAll();
    if (tensor.shape.size() == 4 && Shape(tensor.shape.begin() + 1, tensor.shape.end()) != one)
      throw Error(fmt::format("{}: its shape is {}; give it images of {}, channels first", path,
                              ShowShape(tensor.shape), ShowShape(one)));
    values = tensor.ToFloats();
  } else {
    compliance::ForEachLine(path, compliance::kLongestTensorLine, [&](const compliance::TextLine& line) {
      if (!values.empty()) return;
      const std::vector<double> numbers = compliance::ParseNumbers(line.text);
      values.assign(numbers.begin(), numbers.end());
    });
  }
  if (values.empty() || values.size() % image.size() != 0) {
    throw Error(
        fmt::format("{}: it gives {} values; give it the {} of each image of {}, in a text all on one line",
                    path, values.size(), image.size(), ShowShape(one)));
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
    const auto backend = on_gpu ? MakeCudaBackend(graph_, count, false) : MakeCpuBackend(graph_, count);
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
  internal::OutputFile file(options.tensor_output_file, internal::OutputFile::Existing::kReplace);
  for (const compliance::DumpEntry& entry : dump.entries) {
    if (names.empty() || std::ranges::count(names, entry.origin.name) > 0)
      file.Write(compliance::TensorTextLine(entry.origin.name, entry.open().ReadAll(),
                                            options.tensor_output_length));
  }
  file.Close();
}

// Only the model's own names appear in it.
std::string DrawNetwork(const models::Graph& graph, const compliance::DiffReport& report) {
  std::string dot = "digraph network {\n  node [shape=box, style=filled, fillcolor=white];\n";
  for (const models::Node& node : graph.nodes()) {
    const auto found =
        std::ranges::find_if(report.differences, [&](const compliance::Difference& difference) {
          const auto is_it = [&](models::ParameterId id) {
            return graph.parameters()[id].name == difference.origin.name;
          };
          return node.name == difference.origin.name || std::ranges::any_of(node.parameters(), is_it);
        });
    const bool first = !report.equal() && found == report.differences.begin();
    const char* colour = first ? "tomato" : found != report.differences.end() ? "moccasin" : "white";
    dot += fmt::format("  \"{0}\" [label=\"{0}\\n{1}{2}\", fillcolor={3}];\n", node.name, node.type(),
                       first ? "\\nfirst difference" : "", colour);
    for (const models::NodeId input : node.inputs)
      dot += fmt::format("  \"{}\" -> \"{}\";\n", graph.nodes()[input].name, node.name);
  }
  return dot + "}\n";
}

}  // namespace

Divergence Diverge(const DivergeOptions& options) {
  const bool against_gpu = options.tensor_file.empty();
  if (const std::string why = against_gpu ? WhyNoGpu() : ""; !why.empty())
    throw Error("cannot use --against cuda: " + why);
  Replayer replayer(options);
  Dump other = against_gpu ? replayer.Replay(true, {}) : compliance::OpenDump(options.tensor_file);
  std::set<std::string> kept;
  for (compliance::DumpEntry& entry : other.entries) {
    if (options.tensor_output_file.empty()) kept.insert(entry.origin.name);
    // The model knows best which operator makes a tensor, and from what.
    entry.origin = {entry.origin.name};
  }
  other.ordered = false;
  if (!kept.empty()) kept.insert("input");
  Dump reference = replayer.Replay(false, kept);
  if (!options.tensor_output_file.empty()) WriteTensors(reference, options);
  compliance::DiffOptions diff = options.diff;
  diff.ignore_missing = true;
  Divergence found{compliance::Diff(std::move(other), std::move(reference), diff), ""};
  found.dot = DrawNetwork(replayer.graph(), found.report);
  return found;
}

}  // namespace mlcomply::runners
