#include "probes/dump/dump_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/json/writer.h"
#include "probes/tensor/elements.h"

namespace mlcomply::internal {
namespace {

constexpr size_t kLongestStem = 100;

bool IsPlain(unsigned char c) {
  return c < 128 && (std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_');
}

// A name that could be taken for something else is shown as a JSON string.
std::string Shown(const std::string& name) {
  const auto harmless = [](unsigned char c) { return c >= ' ' && c < 127 && c != '"'; };
  return std::ranges::all_of(name, harmless) ? name : ToJson(name);
}

void WriteNpy(const std::string& path, const Tensor& tensor) {
  constexpr std::string_view kMagic("\x93NUMPY\1\0", 8);
  const char kind = tensor.type.family == ElementType::kBool ? 'b' : "iuf"[tensor.type.family];
  std::string header = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   tensor.type.bits == 8 ? '|' : '<', kind, tensor.type.bits / 8,
                                   fmt::join(tensor.shape, ", "), tensor.shape.size() == 1 ? "," : "");
  header.append(63 - (kMagic.size() + 2 + header.size()) % 64, ' ').push_back('\n');
  OutputFile file(path, OutputFile::Existing::kRefuse);
  file.Write(fmt::format("{}{}{}{}", kMagic, static_cast<char>(header.size() % 256),
                         static_cast<char>(header.size() / 256), header));
  file.Write(tensor.bytes.data(), tensor.bytes.size());
  file.Close();
}

std::string Describe(const TensorOrigin& origin, const TensorView& view, const Tensor& tensor,
                     int64_t first_values) {
  std::string text = Shown(origin.name);
  if (!origin.op.empty()) text += fmt::format("  operator={} type={}", Shown(origin.op), Shown(origin.type));
  text += fmt::format("\n  layout: {}{} strides={}\n", view.type.name(), ShowShape(view.shape),
                      ShowShape(StridesOf(view)));
  std::vector<std::string> parts;
  parts.reserve(origin.inputs.size());
  for (const std::string& input : origin.inputs) parts.push_back(Shown(input));
  if (!parts.empty()) text += fmt::format("  inputs: {}\n", fmt::join(parts, ", "));
  std::vector<double> first(std::min<size_t>(first_values, tensor.size()));
  ToDoubles(tensor.type, tensor.bytes.data(), first.size(), first.data());
  const auto figure = [&](double value, bool whole = false) {
    return std::isnan(value) ? "N/A" : fmt::format("{:.{}g}", value, whole ? 20 : 6);
  };
  const bool whole = tensor.type.family != ElementType::kFloat;
  parts.clear();
  for (const double value : first) parts.push_back(std::isnan(value) ? "nan" : figure(value, whole));
  if (first.size() < tensor.size()) parts.emplace_back("...");
  const Statistics of = Measure(tensor);
  return text + fmt::format("  values: [{}]\n  min={} max={} mean={} l2={} sd={} nan={} inf={}\n",
                            fmt::join(parts, ", "), figure(of.min, whole), figure(of.max, whole),
                            figure(of.mean), figure(of.l2), figure(of.sd), of.nans, of.infinities);
}

}  // namespace

DumpFiles::DumpFiles(const DumpOptions& options)
    : folder_(options.folder + "/"), first_values_(options.first_values) {
  if (!options.text && !options.binary) throw Error("a dump needs text or binary files, or both");
  if (first_values_ < 0) throw Error("first_values must not be negative");
  MakeFolder(options.folder);
  for (const char* name : {kDumpIndex, kDumpText}) {
    if (std::error_code ignored; std::filesystem::exists(folder_ + name, ignored))
      throw Error(options.folder + " already holds a dump; remove it, or choose another folder");
  }
  if (options.text) text_.emplace(folder_ + kDumpText, OutputFile::Existing::kRefuse);
  if (!options.binary) return;
  index_.emplace(folder_ + kDumpIndex, OutputFile::Existing::kRefuse);
  index_->Write(ToJson(Value::Object{{"format", "mlcomply-dump"}, {"version", kDumpVersion}}) + "\n");
}

void DumpFiles::Write(int64_t step, const TensorOrigin& origin, const TensorView& view) {
  const Tensor tensor = Fetch(view);
  const int64_t number = written_++;
  if (text_) {
    const std::string heading =
        std::exchange(headed_step_, step) != step ? fmt::format("==== step {}\n", step) : "";
    text_->Write(fmt::format("{}#{} {}", heading, number, Describe(origin, view, tensor, first_values_)));
  }
  if (!index_) return;
  std::string stem = origin.name.substr(0, kLongestStem);
  std::ranges::replace_if(stem, std::not_fn(IsPlain), '_');
  const std::string file = fmt::format("{:06}_{}.npy", number, stem);
  WriteNpy(folder_ + file, tensor);
  // The index follows the file, so that it names only whole ones.
  index_->Write(ToJson(Value::Object{{"step", step},
                                     {"name", origin.name},
                                     {"operator", origin.op},
                                     {"type", origin.type},
                                     {"inputs", Value::Array(origin.inputs.begin(), origin.inputs.end())},
                                     {"dtype", view.type.name()},
                                     {"shape", Value::Array(view.shape.begin(), view.shape.end())},
                                     {"file", file}}) +
                "\n");
}

void DumpFiles::Close() {
  for (std::optional<OutputFile>* file : {&text_, &index_}) {
    if (!*file) continue;
    (*file)->RequireNotDeleted();
    (*file)->Close();
  }
}

}  // namespace mlcomply::internal
