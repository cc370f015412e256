#include "runners/train/saving/safetensors.h"

#include <fmt/format.h>

#include <filesystem>
#include <optional>

#include "base/files/new_file.h"
#include "base/json/json_file.h"
#include "base/json/writer.h"
#include "base/status.h"
#include "probes/diff/tensor_reader.h"

namespace mlcomply::runners {
namespace {

template <class T>
std::string_view BytesOf(const T* values, size_t count) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

std::optional<Shape> CountsOf(const Value* list) {
  if (list == nullptr || list->As<Value::Array>() == nullptr) return std::nullopt;
  Shape counts;
  for (const Value& element : *list->As<Value::Array>()) {
    if (element.As<int64_t>() == nullptr || *element.As<int64_t>() < 0) return std::nullopt;
    counts.push_back(*element.As<int64_t>());
  }
  return counts;
}

}  // namespace

void WriteSafetensors(const std::string& path, std::span<const NamedTensor> tensors,
                      const TextFields& metadata) {
  Value::Object header = {{"__metadata__", Value::Object(metadata.begin(), metadata.end())}};
  std::vector<std::string_view> parts(2);
  size_t end = 0;
  for (const auto& [name, shape, values] : tensors) {
    parts.push_back(BytesOf(values.data(), values.size()));
    const size_t begin = std::exchange(end, end + parts.back().size());
    header.emplace_back(name, Value::Object{{"dtype", "F32"},
                                            {"shape", Value::Array(shape.begin(), shape.end())},
                                            {"data_offsets", Value::Array{begin, end}}});
  }
  std::string text = ToJson(header);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const uint64_t length = text.size();
  parts[0] = BytesOf(&length, 1);
  parts[1] = text;
  NewFile file(path, NewFile::Existing::kReplace);
  for (const std::string_view part : parts) file.Write(part);
  file.Publish();
}

SafetensorsFile::SafetensorsFile(std::string path) : path_(std::move(path)), file_(OpenInput(path_)) {
  try {
    ReadHeader();
  } catch (const Error& error) {
    throw Error(path_ + ": " + error.what());
  }
}

void SafetensorsFile::ReadHeader() {
  const auto damaged = [](const std::string& cause) {
    return Error("it is damaged: " + cause + "; use another copy");
  };
  const int64_t size = file_.seekg(0, std::ios::end).tellg();
  uint64_t length = 0;
  file_.seekg(0).read(reinterpret_cast<char*>(&length), sizeof(length));
  if (BytesOf(&length, 1).starts_with("PK\3\4") || BytesOf(&length, 1).starts_with("\x80\2\x8A"))
    throw Error(
        "it is no safetensors file, but perhaps PyTorch's own; convert it with safetensors.torch.save_file");
  if (file_.peek() != '{') throw Error("it is no safetensors file; name one");
  if (length > kMaxJsonFileBytes) throw damaged("its header is longer than the limit of 1 MiB");
  std::string text(length, 0);
  if (!file_.read(text.data(), std::ssize(text))) throw damaged("it ends inside its header");
  data_start_ = file_.tellg();
  Value header;
  if (const auto fault = ParseJsonObject(text, header))
    throw damaged("its header is no JSON: " + fault->cause);
  for (const auto& [name, entry] : *header.As<Value::Object>()) {
    if (name == "__metadata__") {
      for (const auto& [key, value] :
           entry.As<Value::Object>() != nullptr ? *entry.As<Value::Object>() : Value::Object())
        metadata_[key] = value.As<std::string>() != nullptr ? *value.As<std::string>() : "";
      continue;
    }
    const Value* type = entry.Find("dtype");
    const std::optional<Shape> shape = CountsOf(entry.Find("shape"));
    const Shape offsets = CountsOf(entry.Find("data_offsets")).value_or(Shape());
    if (type == nullptr || type->As<std::string>() == nullptr || !shape || offsets.size() != 2 ||
        offsets[0] > offsets[1])
      throw damaged(ToJson(name) + " lacks its dtype, shape or data_offsets");
    if (offsets[1] > size - data_start_) throw damaged("it ends before " + ToJson(name) + " does");
    entries_[name] = {*type->As<std::string>(), *shape, offsets[0], offsets[1]};
  }
}

std::vector<float> SafetensorsFile::Read(const std::string& name, const Shape& shape) {
  static const std::map<std::string, ElementType> kTypes = {{"F64", {ElementType::kFloat, 64}},
                                                            {"F32", {ElementType::kFloat, 32}},
                                                            {"F16", {ElementType::kFloat, 16}},
                                                            {"BF16", {ElementType::kBfloat, 16}}};
  const auto refusal = [&](const std::string& cause) {
    return Error(
        fmt::format("{}: {}; use the weights of this model, under torchvision's names", path_, cause));
  };
  if (!Has(name)) throw refusal("it has no tensor " + name);
  const Entry& entry = entries_.at(name);
  if (entry.shape != shape)
    throw refusal(name + " has the shape " + ShowShape(entry.shape) + ", not " + ShowShape(shape));
  if (!kTypes.contains(entry.type))
    throw refusal(name + " has the dtype " + ToJson(entry.type) + ", which is no real's");
  const ElementType type = kTypes.at(entry.type);
  std::vector<char> bytes(internal::CountElements(shape) * type.bits / 8);
  if (entry.end - entry.begin != std::ssize(bytes) ||
      !file_.seekg(data_start_ + entry.begin).read(bytes.data(), std::ssize(bytes)))
    throw Error(fmt::format("{}: it is damaged: the bytes of {} do not fit its shape; use another copy",
                            path_, name));
  return internal::Fetch({bytes.data(), type, shape}).ToFloats();
}

}  // namespace mlcomply::runners
