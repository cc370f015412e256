#include "compliance/training/audit/across_runs.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <set>

#include "compliance/reader/kept_value.h"
#include "compliance/training/log/placeholder.h"
#include "logger/tags/tags.h"

namespace mlcomply::compliance {
namespace {

void Advise(Result& result, const Run& run, Finding finding) {
  finding.file = run.report.path;
  result.findings.push_back(std::move(finding));
}

// Independent runs may agree in a few coarse accuracies, but not in many digits.
bool HasTellingCurve(const Run& run) {
  std::set<double> qualities;
  for (const auto& [metric, curve] : run.curves) {
    for (const Curve::Point& point : curve.points()) qualities.insert(point.quality);
  }
  size_t digits = 0;
  for (const double quality : qualities) digits += std::min<size_t>(fmt::to_string(quality).size(), 8) - 1;
  return qualities.size() > 1 && digits >= 14;
}

// Without letter case, spaces and punctuation.
std::string Folded(const std::string& text) {
  std::string folded;
  for (const unsigned char c : text) {
    if (std::isalnum(c) != 0 || c >= 0x80) folded += static_cast<char>(std::tolower(c));
  }
  return folded;
}

// A joint submission's name holds each partner's, and a company's full name its short one.
bool NamesSameOrganisation(const std::string& left, const std::string& right) {
  const std::string a = Folded(left);
  const std::string b = Folded(right);
  return !a.empty() && !b.empty() && (a.find(b) != std::string::npos || b.find(a) != std::string::npos);
}

// Logs and descriptions have different words for a status, and old descriptions say only "available".
bool NamesSameStatus(const std::string& logged, const std::string& described) {
  const auto kind = [](const std::string& text) -> std::string_view {
    const std::string folded = Folded(text);
    for (const std::string_view word : {"preview", "cloud", "prem", "research", "available"}) {
      if (folded.find(word) != std::string::npos) return word;
    }
    return folded == "rdi" ? "research" : "";
  };
  const std::string_view a = kind(logged);
  const std::string_view b = kind(described);
  const auto is_available = [](std::string_view word) { return word == "cloud" || word == "prem"; };
  return a.empty() || b.empty() || a == b || (a == "available" && is_available(b)) ||
         (b == "available" && is_available(a));
}

}  // namespace

void AdviseOnDuplicates(std::vector<Result>& results) {
  std::map<Fingerprint, const Run*> by_times;
  for (Result& result : results) {
    std::map<uint64_t, const Run*> by_curves;
    for (const Run& run : result.runs) {
      if (!run.minutes()) continue;
      const uint64_t curves = DigestOfCurves(run);
      const Run* twin = by_times.try_emplace(*FingerprintOf(run), &run).first->second;
      const bool same_times = twin != &run;
      if (!same_times && HasTellingCurve(run)) twin = by_curves.try_emplace(curves, &run).first->second;
      if (twin == &run) continue;
      const std::string other = std::filesystem::path(twin->report.path).lexically_relative(result.path);
      Advise(result, run,
             MakeFinding(RuleId::kDuplicateRun,
                         {.message = fmt::format("the log has the {}evaluations of {}",
                                                 same_times ? "start, stop and " : "", other),
                          .help = "replace it with an independent run, whose seed takes effect"}));
    }
  }
}

void AdviseOnIdentity(Result& result, const System& system, const std::string& organisation) {
  const std::string description = "systems/" + system.name + ".json";
  for (const Run& run : result.runs) {
    const auto compare = [&](std::string_view key, const std::string& expected, const std::string& source,
                             const auto& agrees) {
      const Logged* logged = run.First(key);
      const auto* text = logged == nullptr ? nullptr : logged->value.As<std::string>();
      // A placeholder has its own advice.
      if (text == nullptr || expected.empty() || agrees(*text) ||
          (key == tag::kSubmissionOrg.name && IsPlaceholder(*text)))
        return;
      Advise(
          result, run,
          logged->place.Locate(MakeFinding(
              RuleId::kIdentityMismatch,
              {.key = std::string(key),
               .message = fmt::format("{} is {}, but {} says {}", key, Show(*text), source, Show(expected)),
               .expected = Show(expected),
               .found = Show(*text),
               .help = "correct whichever is wrong, or move the log to its own result"})));
    };
    const std::string submitter = system.Text("submitter");
    const std::string division = system.Text("division");
    compare(tag::kSubmissionOrg.name, submitter.empty() ? organisation : submitter,
            submitter.empty() ? "its folder" : description, [&](const std::string& name) {
              return NamesSameOrganisation(name, submitter) || NamesSameOrganisation(name, organisation);
            });
    compare(tag::kSubmissionStatus.name, system.Text("status"), description,
            [&](const std::string& status) { return NamesSameStatus(status, system.Text("status")); });
    compare(tag::kSubmissionDivision.name, division, description,
            [&](const std::string& name) { return Folded(name) == Folded(division); });
    compare(tag::kSubmissionBenchmark.name, result.benchmark.name, "its folder",
            [&](const std::string& name) { return name == result.benchmark.name; });
  }
}

}  // namespace mlcomply::compliance
