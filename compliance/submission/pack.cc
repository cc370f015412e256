#include "compliance/submission/pack.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "base/files/file_reader.h"
#include "base/files/folder.h"
#include "base/files/new_file.h"
#include "base/files/relative_path.h"
#include "base/hash/digest.h"
#include "base/process/subprocess.h"
#include "base/text/strings.h"
#include "compliance/submission/answers.h"
#include "compliance/submission/members.h"
#include "compliance/submission/tar_command.h"
#include "compliance/suite/json_values.h"

namespace mlcomply::compliance {
namespace {

namespace fs = std::filesystem;

Command Tar(const char* action, const fs::path& base) {
  return TarCommand(
      {action, "--gzip", "--file=-", "--verbose", "--index-file=/dev/fd/3", "--directory=" + base.string()});
}

// The key derivation is openssl's default, since that is what the receiver decrypts with.
Command Cipher(const char* direction, const std::string& password) {
  return password.empty() ? Command{{"cat"}}
                          : Command{{"openssl", "enc", direction, "-aes256", "-pass", "fd:3"}};
}

void WriteArchive(const fs::path& base, const Members& members, const std::string& password,
                  const Descriptor& archive, Reply& reply) {
  std::string names;
  for (const Member& member : members.taken) names += member.name + '\0';
  const Descriptor secret = Descriptor::InMemory(password + "\n");
  const Descriptor index = Descriptor::InMemory();
  auto [from_tar, to_cipher] = Descriptor::Pipe();
  Command create = Tar("--create", base);
  create.words.insert(create.words.end(), {"--no-recursion", "--null", "--no-unquote", "--files-from=-"});
  Subprocess tar(create, Descriptor::InMemory(names), to_cipher, &index);
  Subprocess cipher(Cipher("-e", password), from_tar, archive, &secret);
  from_tar.Close();
  to_cipher.Close();
  const size_t count = members.taken.size();
  for (; cipher.Running(); std::this_thread::sleep_for(std::chrono::milliseconds(50)))
    reply.ShowProgress(std::min<size_t>(std::ranges::count(index.Content(), '\n'), count - 1), count);
  reply.ShowProgress(count, count);
  cipher.Wait();
  tar.Wait();
}

// Decrypts and unpacks the archive as the receiver will, and compares each member with its file.
void ReadBack(const fs::path& base, const Members& members, const std::string& password,
              const std::string& archive) {
  const Descriptor secret = Descriptor::InMemory(password + "\n");
  const Descriptor index = Descriptor::InMemory();
  auto [from_cipher, to_tar] = Descriptor::Pipe();
  Subprocess cipher(Cipher("-d", password), Descriptor::Open(archive), to_tar, &secret);
  Subprocess tar(Tar("--compare", base), from_cipher, Descriptor::InMemory(), &index);
  from_cipher.Close();
  to_tar.Close();
  try {
    tar.Wait();
    cipher.Wait();
    if (std::ranges::count(index.Content(), '\n') != std::ssize(members.taken))
      throw Error("it has other members");
  } catch (const Error& error) {
    throw Error(
        fmt::format("the archive does not match the submission ({}), so nothing was packed; let all that "
                    "writes there end, and pack again",
                    error.what()));
  }
}

void RequireUnchanged(const Members& audited, const Members& now, const fs::path& base) {
  const auto [before, after] = std::ranges::mismatch(audited.taken, now.taken);
  if (before == audited.taken.end() && after == now.taken.end()) return;
  throw Error((base / (after == now.taken.end() ? before : after)->name).lexically_normal().string() +
              ": the submission has changed here since its audit, so nothing was packed; pack again");
}

fs::path ChooseFolder(const ArchiveLayout& layout, const std::string& given) {
  const auto holds_it = [&](const std::string& top) { return IsWithin(given, layout.base / top); };
  if (std::ranges::none_of(layout.tops, holds_it)) return given;
  if (given.empty()) return layout.base;
  throw Error(given + ": it is inside the submission; give --out-dir another folder");
}

// Writes both files, and returns the checksum.
std::string Write(const ArchiveLayout& layout, const Members& members, const std::string& archive,
                  const std::string& checksum_file, const Request& request, Reply& reply) {
  const bool overwrite = request.Has(option::kOverwrite);
  const auto refuse_existing = [&] {
    for (const std::string& path : {archive, checksum_file}) {
      if (!overwrite && PathExists(path))
        throw Error(path + ": it exists, and may have been uploaded; move it away, or give --overwrite");
    }
  };
  refuse_existing();
  const std::vector<std::string> cleared = request.Texts(option::kPublish);
  RefuseLinksOut(layout.base, members, request.Has(option::kForce));
  const std::string password = layout.password ? layout.password() : "";
  for (const std::string& name :
       RefuseSecrets(layout.base, members, password, cleared, option::JobsOf(request)))
    reply.Notify(name + ": it cannot be unpacked here, so it was not searched for keys");

  const auto existing =
      overwrite && PathExists(archive) ? NewFile::Existing::kReplace : NewFile::Existing::kRefuse;
  NewFile file(archive, existing);
  const std::string draft = fmt::format("/proc/self/fd/{}", file.descriptor());
  WriteArchive(layout.base, members, password, Descriptor(dup(file.descriptor()), "write " + archive), reply);
  ReadBack(layout.base, members, password, draft);
  RequireUnchanged(members, ListMembers(layout.base, layout.tops, cleared), layout.base);
  std::string sha1 = Sha1Of([&](const auto& add) {
    ReadRawPieces(draft, [&](std::string_view piece) { return add(piece), true; });
  });
  NewFile checksum(checksum_file, overwrite ? NewFile::Existing::kReplace : NewFile::Existing::kRefuse);
  checksum.Write(fmt::format("{}  {}\n", sha1, NameOf(archive)));
  // Two packs take turns here, so that neither leaves its checksum beside the other's archive.
  const Descriptor folder = Descriptor::Open(FolderAbove(archive));
  flock(folder.number(), LOCK_EX);
  refuse_existing();
  file.Publish();
  checksum.Publish();
  return sha1;
}

}  // namespace

Answer Pack(const ArchiveLayout& layout, const std::function<Answer()>& audit, const Request& request,
            Reply& reply) {
  const Members members = ListMembers(layout.base, layout.tops, request.Texts(option::kPublish));
  Answer answer = audit();
  std::string archive;
  std::string checksum_file;
  std::string sha1;
  if (answer.passed || request.Has(option::kForce)) {
    const std::string stem =
        ChooseFolder(layout, request.Text(option::kOutDir)) / ("mlperf_submission_" + layout.organisation);
    archive = stem + ".tar.gz";
    checksum_file = stem + ".sha1";
    sha1 = Write(layout, members, archive, checksum_file, request, reply);
    answer.closing = {BlockOf(members.left_out),
                      {answer.passed ? "Packed" : "Packed, although the audit fails",
                       Facts{{"archive", archive}, {"checksum", checksum_file}, {"SHA-1", sha1}}}};
    answer.forced = true;
  } else {
    answer.closing = {{"", Paragraph{"Nothing was packed. Mend the errors, or give --force."}}};
  }
  answer.outer_fields = {{"archive", OrNull(archive)},
                         {"checksum_file", OrNull(checksum_file)},
                         {"sha1", OrNull(sha1)},
                         {"left_out", ToValue(members.left_out)}};
  return answer;
}

std::string ReadPassword(const std::string& file, const Request& request) {
  constexpr size_t kMaxFileBytes = size_t{1} << 20;
  constexpr size_t kMaxBytes = 511;  // It is what openssl takes at its prompt.
  if (file.empty() && !request.ask_for_password) throw Error("give either password or password_file");
  std::string password = file.empty() ? request.ask_for_password() : ReadBeginning(file, kMaxFileBytes);
  if (!file.empty()) password.resize(std::min(password.find_first_of("\r\n"), password.size()));
  if (password.empty()) throw Error("the password is empty; put it on the first line of --password-file");
  if (password.size() > kMaxBytes ||
      password.find_first_of(std::string_view("\0\r\n", 3)) != std::string::npos)
    throw Error(
        fmt::format("the password cannot be typed; give one line of UTF-8, of up to {} bytes", kMaxBytes));
  if (Strip(password) != password)
    throw Error(
        "the password begins or ends with white space, which its receiver would not see; take that off");
  return password;
}

}  // namespace mlcomply::compliance
