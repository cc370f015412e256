#include "compliance/live/launch/spool.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

namespace mlcomply::compliance {
namespace {

struct FrameHead {
  int64_t number;
  uint32_t size;
  Spool::Kind kind;
  uint8_t stream;
  bool terminated;
  bool may_have_second_marker;
};

}  // namespace

Spool::Spool() { fcntl(file_.number(), F_SETFL, O_APPEND); }

void Spool::Append(Kind kind, int stream, const MarkedLine& line, std::string& frames) {
  const FrameHead head{line.number,
                       static_cast<uint32_t>(line.text.size()),
                       kind,
                       static_cast<uint8_t>(stream),
                       line.terminated,
                       line.may_have_second_marker};
  frames.append(reinterpret_cast<const char*>(&head), sizeof head).append(line.text);
}

void Spool::Write(const std::string& frames) {
  constexpr int64_t kMaxBlocks = (int64_t{64} << 20) / 512;
  if (frames.empty() || overflowed_) return;
  struct stat info {};
  if (fstat(file_.number(), &info) != 0 || info.st_blocks > kMaxBlocks ||
      write(file_.number(), frames.data(), frames.size()) != std::ssize(frames))
    overflowed_ = true;
}

void Spool::Read(const std::function<void(Kind, int, const MarkedLine&)>& on_frame) {
  constexpr size_t kPieceBytes = 64 << 10;
  std::string piece(kPieceBytes, 0);
  for (const int64_t begin = offset_; offset_ < begin + (int64_t{64} << 20);) {
    const ssize_t count = pread(file_.number(), piece.data(), piece.size(), offset_);
    if (count <= 0) return;
    fallocate(file_.number(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, offset_ += count);
    std::string_view rest = unread_.append(piece, 0, count);
    for (FrameHead head{}; rest.size() >= sizeof head; rest.remove_prefix(sizeof head + head.size)) {
      std::memcpy(&head, rest.data(), sizeof head);
      if (rest.size() < sizeof head + head.size) break;
      on_frame(
          head.kind, head.stream,
          {rest.substr(sizeof head, head.size), head.number, head.terminated, head.may_have_second_marker});
    }
    unread_.erase(0, unread_.size() - rest.size());
  }
}

}  // namespace mlcomply::compliance
