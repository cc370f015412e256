#include "runners/train/saving/model_folder.h"

#include "base/files/folder.h"
#include "base/files/new_file.h"
#include "base/json/json_file.h"
#include "base/json/writer.h"
#include "base/text/strings.h"

namespace mlcomply::runners {

std::vector<NamedTensor> CollectWeights(Backend& backend, const models::Graph& graph) {
  std::vector<NamedTensor> weights;
  for (const models::Parameter& parameter : graph.parameters())
    weights.push_back({parameter.name, parameter.dims, backend.GetParameter(weights.size())});
  return weights;
}

void SaveModel(const std::string& folder, std::string_view model, std::span<const NamedTensor> weights) {
  ReplaceFile(folder + "/model.json", ToJson(Value::Object{{"model", model}}) + "\n");
  WriteSafetensors(WeightsIn(folder), weights, {{"format", "pt"}});
}

std::string ReadModelName(const std::string& folder) {
  const std::string path = folder + "/model.json";
  if (!PathExists(path))
    throw Error(path +
                ": there is no such file; point --model_dir at a folder that train --train_dir has written");
  std::string text = ReadRawBeginning(path, kMaxJsonFileBytes + 1);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  Value object;
  const auto fault = ParseJsonObject(text, object);
  const Value* name = object.Find("model");
  if (!fault && name != nullptr && name->As<std::string>() != nullptr) return *name->As<std::string>();
  throw Error(path + ": " + (fault ? fault->cause : "it names no model") +
              R"(; write it as {"model": "fashion_resnet"})");
}

void LoadWeights(SafetensorsFile& file, Backend& backend, const models::Graph& graph,
                 bool (*wanted)(const models::Parameter&)) {
  for (models::ParameterId id = 0; id < graph.parameters().size(); ++id) {
    const models::Parameter& parameter = graph.parameters()[id];
    if (wanted == nullptr || wanted(parameter))
      backend.Set(id, Part::kValues, file.Read(parameter.name, parameter.dims));
  }
}

}  // namespace mlcomply::runners
