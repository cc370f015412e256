#include "compliance/training/score/scaling_file.h"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

#include "base/files/folder.h"
#include "base/files/new_file.h"
#include "base/json/json_file.h"
#include "base/json/writer.h"
#include "base/status.h"

namespace mlcomply::compliance {
namespace {

constexpr double kSameFactor = 1e-6;

std::string PathIn(const Result& result) { return std::filesystem::path(result.path) / "scaling.json"; }

// Weak scaling has a factor too, though its score ignores it.
double FactorOf(const Result& result) {
  return result.rcp && !result.computed_scaling ? result.rcp->scaling : result.scaling;
}

// A result whose division is unknown, or whose test could not run, may well have a factor.
bool KnowsFactor(const Result& result) {
  if (result.computed_scaling) return true;
  return result.rcp ? result.rcp->verdict != RcpTest::Verdict::kUntestable
                    : result.minutes && !result.division.empty();
}

std::optional<double> ReadFactor(const std::string& path) {
  try {
    Value object;
    if (ParseJsonObject(ReadRawBeginning(path, kMaxJsonFileBytes + 1), object)) return std::nullopt;
    const Value* factor = object.Find("scaling_factor");
    return factor == nullptr ? std::nullopt : factor->ToNumber();
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

void ApplyCommitteeFactor(Result& result, const RcpOptions& options) {
  const auto is_valid = [](double factor) { return std::isfinite(factor) && factor > 0; };
  std::optional<double> factor = options.committee_factor;
  if (factor && !is_valid(*factor))
    throw Error("a committee's factor must be a number above 0, such as 1.05");
  if (!factor && options.committee_factor_from_file) {
    factor = ReadFactor(PathIn(result));
    if (factor && (!is_valid(*factor) || std::abs(*factor - FactorOf(result)) < kSameFactor)) factor.reset();
  }
  if (factor) result.computed_scaling = std::exchange(result.scaling, *factor);
}

void CheckScalingFile(Result& result) {
  const std::string path = PathIn(result);
  if (!KnowsFactor(result) || !PathExists(path)) return;
  const std::optional<double> stored = ReadFactor(path);
  if (stored && std::abs(*stored - FactorOf(result)) < kSameFactor) return;
  const std::string found = stored ? fmt::format("{:.6f}", *stored) : "none that can be read";
  const std::string expected = fmt::format("{:.6f}", FactorOf(result));
  result.findings.push_back(
      MakeFinding(RuleId::kStaleScaling,
                  {.message = fmt::format("the scaling factor is {}, but the file has {}", expected, found),
                   .expected = expected,
                   .found = found,
                   .help = "the official summarizer would apply the file; remove it, or renew it with "
                           "--write-scaling; if the review committee set it, give --committee-factors",
                   .file = path}));
}

double StoredScaling(const Result& result) {
  const std::string path = PathIn(result);
  if (!PathExists(path)) return 1;
  if (const std::optional<double> stored = ReadFactor(path)) return *stored;
  throw Error(path +
              ": it has no scaling_factor that can be read; remove it, or renew it with --write-scaling");
}

bool WriteScalingFile(const Result& result) {
  const std::string path = PathIn(result);
  if (!KnowsFactor(result) || !result.minutes || (FactorOf(result) == 1 && !PathExists(path))) return false;
  // A link is replaced, so that a submission cannot aim this at another file.
  if (std::error_code ignored;
      std::filesystem::is_symlink(path, ignored) && !std::filesystem::remove(path, ignored))
    throw Error(path + ": cannot write it; check the folder's permissions");
  ReplaceFile(path, ToJson(Value::Object{{"scaling_factor", FactorOf(result)}}));
  return true;
}

}  // namespace mlcomply::compliance
