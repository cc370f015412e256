// The .npy format is that of numpy.lib.format, versions 1.0 to 3.0.
#include "probes/diff/tensor_reader.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <filesystem>

#include "base/files/folder.h"
#include "base/status.h"

namespace mlcomply {
namespace {

using internal::Tensor;

constexpr size_t kLongestHeader = 65536;

struct NpyHeader {
  ElementType type{};
  Shape shape;
  bool big_endian = false;
  bool fortran_order = false;
  bool complex = false;
};

// The header is a Python dictionary. `text` has no blanks, and only single quotes.
std::string_view After(std::string_view text, const std::string& key) {
  const size_t at = text.find("'" + key + "':");
  if (at == std::string_view::npos) throw Error("its header has no " + key + "; save it again");
  return text.substr(at + key.size() + 3);
}

void ParseType(std::string_view text, NpyHeader& header) {
  const std::string_view descr = text.starts_with('\'') ? text.substr(1, text.find('\'', 1) - 1) : "records";
  int bytes = 0;
  const char* const end = descr.data() + descr.size();
  const bool sized = descr.size() > 2 && std::from_chars(descr.data() + 2, end, bytes).ptr == end;
  const char kind = sized ? descr[1] : '?';
  header.complex = kind == 'c';
  if (header.complex) bytes = bytes % 2 == 0 ? bytes / 2 : 0;
  const bool wide = bytes == 2 || bytes == 4 || bytes == 8;
  const bool integer = kind == 'i' || kind == 'u';
  const bool real = kind == 'f' || header.complex;
  if (!((integer || real) && wide) && !((integer || kind == 'b') && bytes == 1)) {
    throw Error("its elements (" + std::string(descr.substr(0, 20)) +
                ") are no numbers of up to 64 bits; save it with astype('float32')");
  }
  header.big_endian = descr[0] == '>';
  header.type = {real          ? ElementType::kFloat
                 : kind == 'i' ? ElementType::kInt
                 : kind == 'u' ? ElementType::kUInt
                               : ElementType::kBool,
                 static_cast<uint8_t>(8 * bytes)};
}

Shape ParseShape(std::string_view text) {
  Shape shape;
  const char* const end = text.data() + text.size();
  const char* at = text.starts_with('(') ? text.data() + 1 : end;
  while (at != end && *at != ')') {
    const auto [next, error] = std::from_chars(at, end, shape.emplace_back());
    at = error == std::errc() ? next : end;
    if (at != end && *at == 'L') ++at;  // Python 2 marks a long so.
    if (at != end && *at == ',') ++at;
  }
  if (at == end) throw Error("its header's shape is damaged; save it again");
  return shape;
}

NpyHeader ReadHeader(std::ifstream& file) {
  std::array<char, 8> magic{};
  file.read(magic.data(), magic.size());
  const std::string_view start(magic.data(), magic.size());
  if (start.starts_with("PK")) throw Error("it is a zip archive; unpack it into a folder");
  if (!start.starts_with("\x93NUMPY")) throw Error("it is no .npy file; write it with numpy.save");
  if (magic[6] < 1 || magic[6] > 3) throw Error("its .npy version is unknown; save it again");
  uint32_t length = 0;
  file.read(reinterpret_cast<char*>(&length), magic[6] == 1 ? 2 : 4);
  if (length > kLongestHeader) throw Error("its header is over 64 KiB; save a plain array of numbers");
  std::string text(length, ' ');
  if (!file.read(text.data(), length)) throw Error("it ends within its header; save it again");
  std::erase(text, ' ');
  std::ranges::replace(text, '"', '\'');
  NpyHeader header;
  ParseType(After(text, "descr"), header);
  header.shape = ParseShape(After(text, "shape"));
  const std::string_view order = After(text, "fortran_order");
  header.fortran_order = order.starts_with("True");
  if (!header.fortran_order && !order.starts_with("False"))
    throw Error("its header is damaged; save it again");
  return header;
}

Tensor FromFortranOrder(const Tensor& stored, bool complex) {
  TensorView view = stored.view();
  int64_t stride = complex ? 2 : 1;
  for (const int64_t extent : view.shape) view.strides.push_back(std::exchange(stride, stride * extent));
  if (complex) view.strides.back() = 1;
  return internal::Fetch(view);
}

}  // namespace

std::ifstream OpenInput(const std::string& path) {
  if (IsFolder(path)) throw Error(path + " is a folder; name a file");
  if (PathExists(path)) RequireRegularFile(path);
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read " + path + ": " + std::strerror(errno) + "; check the path");
  return file;
}

TensorReader::TensorReader(std::shared_ptr<const Tensor> tensor, bool decimal)
    : type_(tensor->type), shape_(tensor->shape), decimal_(decimal), tensor_(std::move(tensor)) {}

TensorReader TensorReader::OfNpy(const std::string& path) {
  TensorReader reader;
  reader.path_ = path;
  reader.file_ = OpenInput(path);
  NpyHeader header;
  try {
    header = ReadHeader(reader.file_);
    if (header.complex) header.shape.push_back(2);
    const int64_t needed = internal::CountElements(header.shape) * (header.type.bits / 8);
    const int64_t held = static_cast<int64_t>(std::filesystem::file_size(path)) - reader.file_.tellg();
    if (held != needed) {
      throw Error("it has " + std::to_string(held) + " bytes of values, but its shape " +
                  ShowShape(header.shape) + " takes " + std::to_string(needed) + "; save it again");
    }
  } catch (const Error& error) {
    throw Error(path + ": " + error.what());
  }
  reader.type_ = header.type;
  reader.shape_ = header.shape;
  reader.big_endian_ = header.big_endian;
  if (!header.fortran_order) return reader;
  return TensorReader(std::make_shared<Tensor>(FromFortranOrder(reader.ReadAll(), header.complex)));
}

const std::byte* TensorReader::Next(size_t count) {
  const size_t width = type_.bits / 8;
  if (tensor_) return tensor_->bytes.data() + std::exchange(offset_, offset_ + count * width);
  piece_.resize(count * width);
  if (!file_.read(reinterpret_cast<char*>(piece_.data()), std::ssize(piece_)))
    throw Error("cannot read " + path_ + " to its end; wait until it is written");
  for (size_t at = 0; big_endian_ && at < piece_.size(); at += width)
    std::reverse(piece_.data() + at, piece_.data() + at + width);
  return piece_.data();
}

Tensor TensorReader::ReadAll() {
  if (tensor_) return *tensor_;
  Next(internal::CountElements(shape_));
  return {type_, shape_, std::move(piece_)};
}

}  // namespace mlcomply
