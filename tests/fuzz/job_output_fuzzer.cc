#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/json/writer.h"
#include "base/status.h"
#include "compliance/render/formats.h"
#include "compliance/submission/assembly.h"
#include "compliance/training/assemble/system_file.h"
#include "compliance/training/jobs/system_line.h"
#include "compliance/training/suite/answers.h"

// The input is a job's output, as show, compare and assemble read it.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace mlcomply;
  using namespace mlcomply::compliance;
  const std::string_view bytes(data, size);
  SystemLineScanner whole;
  SystemLineScanner in_pieces;
  whole.Feed(bytes);
  const size_t piece = 1 + size % 13;
  for (size_t at = 0; at < size; at += piece) in_pieces.Feed(bytes.substr(at, piece));
  const Value system = whole.Finish();
  if (ToJson(system) != ToJson(in_pieces.Finish())) std::abort();

  static const Checker checker;
  static const std::string path =
      std::filesystem::temp_directory_path() / ("mlcomply-fuzz-" + std::to_string(getpid()));
  std::ofstream(path) << bytes;
  try {
    if (!IsValidSystemName(SystemNameOf(ReadRun(checker, path), system))) std::abort();
    const Comparison comparison = Compare(checker, path, path);
    const Answer answer = AnswerOf(comparison);
    const std::string text =
        RenderText(AnswerOf(comparison.a), false) + RenderText(answer, false) + RenderJson(answer);
    if (text.find('\x1b') != std::string::npos) std::abort();
  } catch (const Error&) {
    // Refused with a message.
  }
  std::filesystem::remove(path);
  return 0;
}
