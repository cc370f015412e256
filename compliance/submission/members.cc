#include "compliance/submission/members.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "base/files/file_reader.h"
#include "base/files/folder.h"
#include "base/files/relative_path.h"
#include "base/parallel.h"
#include "base/process/subprocess.h"
#include "base/status.h"
#include "base/text/strings.h"
#include "compliance/submission/secrets.h"
#include "compliance/submission/tar_command.h"

namespace mlcomply::compliance {
namespace {

namespace fs = std::filesystem;

bool IsCleared(const fs::path& path, const std::vector<std::string>& cleared) {
  return std::ranges::any_of(cleared, [&](const std::string& each) { return IsWithin(path, each); });
}

void AddMember(const fs::path& base, const std::string& name, const std::vector<std::string>& cleared,
               Members& members) {
  const fs::path path = (base / name).lexically_normal();
  struct stat info {};
  if (lstat(path.c_str(), &info) != 0)
    throw Error(fmt::format("{}: cannot pack it: {}; check the permissions", path.string(),
                            std::generic_category().message(errno)));
  const std::string_view cause = WhyPrivate(NameOf(name), S_ISDIR(info.st_mode));
  if (!cause.empty() && !members.taken.empty() && !IsCleared(path, cleared))
    return members.left_out.push_back({path, LeftOut::Reason::kPrivate, std::string(cause)});
  if (S_ISDIR(info.st_mode)) {
    members.taken.push_back({name, info.st_mode});
    for (const std::string& child : ListFolder(path))
      AddMember(base, fs::path(name) / child, cleared, members);
  } else if (S_ISREG(info.st_mode) || S_ISLNK(info.st_mode)) {
    members.taken.push_back({name, info.st_mode, info.st_ino, info.st_size,
                             info.st_ctim.tv_sec * 1'000'000'000 + info.st_ctim.tv_nsec});
  } else {
    members.left_out.push_back({path, LeftOut::Reason::kNoLog, "it is a pipe, a socket or a device"});
  }
}

struct Search {
  std::string secret;  // It is empty for a file that may be published.
  bool whole = true;
};

// A member cannot be left out of the user's own archive. Throws an Error if tar cannot list it.
std::string FindPrivateMember(const std::string& archive) {
  const std::string names = OutputOf(TarCommand({"--list", "--force-local", "--file=" + archive}));
  for (const std::string_view name : SplitLines(names)) {
    for (const std::string_view part : Split(name, '/')) {
      if (!WhyPrivate(part, false).empty()) return fmt::format("{} holds {}", archive, name);
    }
  }
  return "";
}

Search SearchFile(const std::string& path, const std::string& password) {
  SecretScanner scanner;
  Search search;
  bool first = true;
  bool has_password = false;
  bool is_tar = false;
  try {
    ReadGunzippedPieces(path, [&](std::string_view piece) {
      if (!std::exchange(first, false)) return scanner.Feed(piece);
      if (!password.empty()) {
        if (piece.starts_with(kByteOrderMark)) piece.remove_prefix(kByteOrderMark.size());
        has_password = Strip(piece.substr(0, piece.find_first_of("\r\n"))) == password;
      }
      search.whole = !IsCompressed(piece);
      is_tar = IsTar(piece);
      return scanner.Feed(piece);
    });
    if (is_tar) search.secret = FindPrivateMember(path);
  } catch (const Error&) {
    search.whole = false;
  }
  if (const std::optional<Secret> secret = scanner.Finish())
    search.secret = fmt::format("{}:{} has {}", path, secret->line, secret->kind);
  if (has_password) search.secret = path + " is inside the submission, and has the archive's password";
  return search;
}

}  // namespace

Members ListMembers(const fs::path& base, const std::vector<std::string>& tops,
                    const std::vector<std::string>& cleared) {
  Members members;
  for (const std::string& top : tops) AddMember(base, top, cleared, members);
  return members;
}

void RefuseLinksOut(const fs::path& base, const Members& members, bool bare_links) {
  std::set<fs::path> names;
  for (const Member& member : members.taken) names.insert(fs::path(member.name).lexically_normal());
  for (const Member& member : members.taken) {
    const bool audited = Contains(member.name + "/", "/results/") || Contains(member.name + "/", "/systems/");
    if (!S_ISLNK(member.mode) || (bare_links && !audited)) continue;
    const fs::path path = (base / member.name).lexically_normal();
    std::error_code broken;
    const fs::path target = fs::canonical(path, broken).lexically_relative(base);
    if (fs::read_symlink(path).is_absolute() || (!broken && !names.contains(target)) || !IsWithin(path, base))
      throw Error(
          path.string() +
          ": it is a link that would lead nowhere once the archive is unpacked; put a copy in its place" +
          (audited ? "" : ", or pack the bare link with --force"));
  }
}

std::vector<std::string> RefuseSecrets(const fs::path& base, const Members& members,
                                       const std::string& password, const std::vector<std::string>& cleared,
                                       int jobs) {
  std::vector<Search> searches(members.taken.size());
  ForEachInParallel(searches.size(), jobs, [&](size_t i) {
    const fs::path path = (base / members.taken[i].name).lexically_normal();
    if (S_ISREG(members.taken[i].mode) && !IsCleared(path, cleared)) searches[i] = SearchFile(path, password);
  });
  std::vector<std::string> found;
  std::vector<std::string> unsearched;
  for (size_t i = 0; i < searches.size(); ++i) {
    if (!searches[i].secret.empty()) found.push_back(searches[i].secret);
    if (!searches[i].whole) unsearched.push_back(members.taken[i].name);
  }
  if (!found.empty())
    throw Error(
        fmt::format("nothing was packed, as a submission becomes public: {}; take each out, or name with "
                    "--publish a file that has no real secret",
                    fmt::join(found, "; ")));
  return unsearched;
}

}  // namespace mlcomply::compliance
