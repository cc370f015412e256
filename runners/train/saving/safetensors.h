// Hugging Face's safetensors format.
#pragma once

#include <fstream>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "probes/tensor/tensor_view.h"

namespace mlcomply::runners {

using TextFields = std::map<std::string, std::string>;

struct NamedTensor {
  std::string name;
  Shape shape;
  std::vector<float> values;
};

// The file is whole and on the disk before it takes that name. Throws an Error.
void WriteSafetensors(const std::string& path, std::span<const NamedTensor> tensors,
                      const TextFields& metadata);

// Everything throws an Error that names the file.
class SafetensorsFile {
 public:
  explicit SafetensorsFile(std::string path);

  const std::string& path() const { return path_; }
  const TextFields& metadata() const { return metadata_; }
  bool Has(const std::string& name) const { return entries_.contains(name); }

  // Reads a tensor of F64, F32, F16 or BF16 that has that shape.
  std::vector<float> Read(const std::string& name, const Shape& shape);

 private:
  struct Entry {
    std::string type;
    Shape shape;
    int64_t begin;
    int64_t end;
  };

  void ReadHeader();

  std::string path_;
  std::ifstream file_;
  int64_t data_start_ = 0;
  TextFields metadata_;
  std::map<std::string, Entry> entries_;
};

}  // namespace mlcomply::runners
