#include "base/files/file_reader.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include "base/files/file_error.h"

namespace mlcomply {

namespace {

using namespace std::string_view_literals;

struct Packing {
  size_t offset;
  std::string_view signature;
  const char* what;
  const char* command;
};

constexpr auto kPackings = std::to_array<Packing>({
    {0, "\xFD\x37zXZ\0"sv, "packed with xz", "xz -d"},
    {0, "\x5D\0\0"sv, "packed with lzma", "xz -d"},
    {4, "1AY&SY", "packed with bzip2", "bzip2 -d"},
    {0, "\x28\xB5\x2F\xFD", "packed with zstd", "zstd -d"},
    {0, "\x04\x22\x4D\x18", "packed with lz4", "lz4 -d"},
    {0, "LZIP\x01", "packed with lzip", "lzip -d"},
    {0, "\x1F\x9D", "packed with compress", "gzip -d"},
    {0, "\x1F\x8B\x08", "packed with gzip twice", "gzip -d"},
    {0, "PK\x03\x04", "a zip archive", "unzip"},
    {0, "7z\xBC\xAF\x27\x1C", "a 7z archive", "7z x"},
    {257, "ustar\0"sv, "a tar archive", "tar -xf"},
    {257, "ustar  \0"sv, "a tar archive", "tar -xf"},
});

const Packing* PackingOf(std::string_view beginning) {
  const auto* const found = std::ranges::find_if(kPackings, [&](const Packing& each) {
    return beginning.substr(std::min(each.offset, beginning.size())).starts_with(each.signature);
  });
  return found == kPackings.end() ? nullptr : found;
}

}  // namespace

bool IsTar(std::string_view beginning) {
  const Packing* packing = PackingOf(beginning);
  return packing != nullptr && packing->signature.starts_with("ustar");
}

bool IsCompressed(std::string_view beginning) { return PackingOf(beginning) != nullptr && !IsTar(beginning); }

void RefusePacked(const std::string& path, std::string_view beginning) {
  if (const Packing* packing = PackingOf(beginning))
    throw PackedFileError(path, std::string("it is ") + packing->what +
                                    ", which is not read; unpack it with " + packing->command);
}

namespace {

constexpr size_t kPieceBytes = size_t{128} << 10;

void ReadInPiecesOf(size_t piece_bytes, bool refuses_packed, const std::string& path,
                    const std::function<bool(std::string_view)>& take) {
  const auto unreadable = [&] {
    return FileError(path, "cannot read it: " + std::generic_category().message(errno) +
                               "; check the path and its permissions");
  };
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) throw unreadable();
  using Piece = std::array<char, kPieceBytes>;
  const auto storage = std::make_unique_for_overwrite<Piece>();
  Piece& piece = *storage;
  int code = Z_OK;
  while (true) {
    const int size = gzread(file.get(), piece.data(), piece_bytes);
    // zlib 1.3.2 forgets at the next read that the data was cut off.
    if (code == Z_OK) gzerror(file.get(), &code);
    if (size <= 0) break;
    const std::string_view bytes(piece.data(), size);
    if (std::exchange(refuses_packed, false)) RefusePacked(path, bytes);
    if (!take(bytes)) return;
  }
  if (code == Z_ERRNO) throw unreadable();
  if (code != Z_OK) throw FileError(path, "its gzip data is cut off or damaged; copy or pack the log again");
}

}  // namespace

void ReadPieces(const std::string& path, const std::function<bool(std::string_view)>& take) {
  ReadInPiecesOf(kPieceBytes, true, path, take);
}

void ReadGunzippedPieces(const std::string& path, const std::function<bool(std::string_view)>& take) {
  ReadInPiecesOf(kPieceBytes, false, path, take);
}

void ReadRawPieces(const std::string& path, const std::function<bool(std::string_view)>& take) {
  const auto unreadable = [&] {
    return FileError(path, "cannot read it: " + std::generic_category().message(errno), errno);
  };
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) throw unreadable();
  const std::unique_ptr<int, void (*)(int*)> closer(&descriptor, [](int* number) { close(*number); });
  struct stat info {};
  if (fstat(descriptor, &info) != 0 || !S_ISREG(info.st_mode)) throw FileError(path, "it is no regular file");
  std::array<char, size_t{64} << 10> piece;
  for (off_t left = info.st_size; left > 0;) {
    const ssize_t size = read(descriptor, piece.data(), piece.size());
    if (size < 0) throw unreadable();
    if (size == 0 || !take({piece.data(), static_cast<size_t>(size)})) break;
    left -= size;
  }
}

std::string ReadBeginning(const std::string& path, size_t most) {
  // The first piece must reach the signature of a tar archive.
  constexpr size_t kLeastBytes = 512;
  std::string text;
  ReadInPiecesOf(std::clamp(most, kLeastBytes, kPieceBytes), true, path,
                 [&](std::string_view piece) { return (text += piece).size() < most; });
  if (text.size() >= most) return text.substr(0, most);
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

}  // namespace mlcomply
