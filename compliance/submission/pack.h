// Writes the upload: the submission as an archive, and its checksum.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "compliance/suite/suite.h"

namespace mlcomply::compliance {

struct ArchiveLayout {
  std::filesystem::path base;     // It is canonical. The members' names are their paths from here on.
  std::vector<std::string> tops;  // These folders are packed.
  std::string organisation;
  // It is called once the audit has allowed packing. Without it the archive is not encrypted.
  std::function<std::string()> password{};
};

// Calls `audit`, and packs what that has seen. It returns only once it has read the archive back, and found
// it to match. Otherwise it throws an Error, and leaves no file. The programs tar and openssl write the
// archive.
Answer Pack(const ArchiveLayout& layout, const std::function<Answer()>& audit, const Request& request,
            Reply& reply);

// Returns the first line of the file, where "-" is standard input, or else asks the user. Throws an Error for
// a password that the receiver could not type.
std::string ReadPassword(const std::string& file, const Request& request);

}  // namespace mlcomply::compliance
