#pragma once

#include <fstream>
#include <memory>
#include <string>

#include "probes/tensor/tensor.h"

namespace mlcomply {

// One tensor's values in row-major order, from memory or piece by piece from a file.
class TensorReader {
 public:
  // `decimal` says that the values were text, and so may stand for the nearest floats.
  explicit TensorReader(std::shared_ptr<const internal::Tensor> tensor, bool decimal = false);

  // Throws an Error that names the file.
  static TensorReader OfNpy(const std::string& path);

  ElementType type() const { return type_; }
  const Shape& shape() const { return shape_; }
  bool decimal() const { return decimal_; }

  // Returns the next `count` values, which are valid until the next call. Throws an Error.
  const std::byte* Next(size_t count);
  internal::Tensor ReadAll();

 private:
  TensorReader() = default;

  ElementType type_{};
  Shape shape_;
  bool decimal_ = false;
  std::shared_ptr<const internal::Tensor> tensor_;
  size_t offset_ = 0;
  std::string path_;
  std::ifstream file_;
  bool big_endian_ = false;
  std::vector<std::byte> piece_;
};

// Opens a regular file. Throws an Error that names it.
std::ifstream OpenInput(const std::string& path);

}  // namespace mlcomply
