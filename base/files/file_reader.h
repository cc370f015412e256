#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace mlcomply {

// Passes the file's bytes to `take` until it returns false. "-" is standard input, and gzip is
// unpacked. Throws a FileError, which for an archive or another compression is a PackedFileError.
void ReadPieces(const std::string& path, const std::function<bool(std::string_view)>& take);

// The same, but an archive or another compression is passed on as it is.
void ReadGunzippedPieces(const std::string& path, const std::function<bool(std::string_view)>& take);

// The same for a regular file's bytes just as they are, up to the size that it has at first.
void ReadRawPieces(const std::string& path, const std::function<bool(std::string_view)>& take);

// Whether a file that begins so is packed with gzip.
inline bool IsGzip(std::string_view beginning) { return beginning.starts_with("\x1F\x8B"); }

bool IsTar(std::string_view beginning);

// Whether a file that begins so is compressed, which a tar archive is not.
bool IsCompressed(std::string_view beginning);

// Throws a PackedFileError if a file that begins so is an archive, or is packed with anything but one gzip.
void RefusePacked(const std::string& path, std::string_view beginning);

// The file's first `most` bytes, without a byte order mark.
std::string ReadBeginning(const std::string& path, size_t most);

}  // namespace mlcomply
