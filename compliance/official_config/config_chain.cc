#include "compliance/official_config/config_chain.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "base/files/file_reader.h"
#include "base/text/near_miss.h"
#include "base/yaml/yaml_document.h"
#include "compliance/engine/unknown_keys.h"
#include "compliance/official_config/config_pass.h"
#include "compliance/reader/record_parser.h"

namespace mlcomply::compliance {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxChain = 100;

// Of a folder such as training_6.1.0.
std::optional<Ruleset> RulesetOfFolder(const fs::path& folder) {
  const std::string name = folder.filename().string();
  for (const Usage usage : {Usage::kTraining, Usage::kHpc}) {
    const std::string prefix = ToString(usage) + "_";
    if (const auto round = name.starts_with(prefix) ? ParseRound(name.substr(prefix.size())) : std::nullopt)
      return Ruleset{usage, *round};
  }
  return std::nullopt;
}

// A new round's files begin as copies of the last one's, and may keep its folder in a name.
std::optional<Finding> AdviseOnChaining(const std::string& from, const std::string& to) {
  const auto ruleset_of = [](const std::string& path) {
    return RulesetOfFolder(fs::absolute(path).lexically_normal().parent_path());
  };
  const std::optional<Ruleset> own = ruleset_of(from);
  const std::optional<Ruleset> other = ruleset_of(to);
  if (!own || !other || own == other) return std::nullopt;
  return MakeFinding(
      RuleId::kOtherRound,
      {.message = fmt::format("{}, a rule file of {}, chains to {}, one of {}", from, ToString(*own), to,
                              ToString(*other)),
       .help = "correct the folder in its enqueue_config, unless that round's rules are meant"});
}

std::vector<Finding> OnePerCause(const std::vector<PendingFinding>& charges, const UnknownKeys& keys,
                                 const UnknownKeys::IsKnownKey& is_known_key) {
  std::vector<Finding> findings;
  for (const PendingFinding& charge : charges) {
    const auto explains = [&](const PendingFinding& cause) {
      return cause.finding.Is(RuleId::kMissingKey) &&
             std::ranges::count(charge.causes, cause.finding.key) > 0;
    };
    const auto says_it = [&](const Finding& said) {
      const Finding& next = charge.finding;
      return said.severity == next.severity && said.line == next.line && said.key == next.key &&
             (said.line != 0 || said.message == next.message);
    };
    if (std::ranges::any_of(charges, explains) || std::ranges::any_of(findings, says_it)) continue;
    findings.push_back(charge.finding);
    if (charge.finding.Is(RuleId::kMissingKey)) keys.Suggest(findings.back(), is_known_key);
  }
  return findings;
}

// The official tool looks for a relative path in its own package.
std::string Existing(const std::string& path) {
  if (std::error_code ignored; fs::exists(path, ignored)) return path;
  throw Error(path +
              ": there is no such file; give the whole path, as in "
              "mlperf_logging/compliance_checker/training_6.1.0/common.yaml, or leave out --config for the "
              "built-in rules");
}

}  // namespace

ConfigChain::ConfigChain(const std::string& path)
    : folder_(fs::absolute(path).lexically_normal().parent_path()), first_(Load(Existing(path))) {}

const ConfigFile& ConfigChain::Load(const fs::path& path) const {
  const std::lock_guard lock(mutex_);
  if (const auto found = loaded_.find(path); found != loaded_.end()) return found->second;
  return loaded_.emplace(path, ParseConfigFile(path.string(), ReadBeginning(path, kMaxYamlBytes + 1)))
      .first->second;
}

std::optional<Ruleset> ConfigChain::FolderRuleset() const { return RulesetOfFolder(folder_); }

const ConfigFile* ConfigChain::FindChained(const std::string& name) const {
  const fs::path root = folder_.parent_path();
  const fs::path given(name);
  if (name.empty() || name.find('\0') != std::string::npos ||
      std::count(given.begin(), given.end(), "..") > 0)
    return nullptr;
  std::error_code ignored;
  for (const fs::path& path : {root / given, folder_ / given}) {
    const bool inside = std::mismatch(root.begin(), root.end(), path.begin(), path.end()).first == root.end();
    if (inside && fs::is_regular_file(path, ignored)) return &Load(path);
  }
  const fs::path top = *given.begin();
  if (given.has_parent_path() &&
      (given.is_absolute() || !(fs::exists(root / top, ignored) || fs::exists(folder_ / top, ignored)))) {
    throw Error(
        fmt::format("the rules chain {}, which is not under {}; put the official folders there, beside the "
                    "one of --config",
                    Show(name), root.string()));
  }
  return nullptr;
}

std::vector<Finding> ConfigChain::Check(const Replay& replay, LineFormat format) const {
  std::vector<PendingFinding> charges;
  UnknownKeys keys;
  Event event;
  std::vector<const ConfigFile*> run;
  std::deque<const ConfigFile*> waiting = {&first_};
  for (size_t passes = 0; !waiting.empty(); waiting.pop_front()) {
    if (++passes > kMaxChain) {
      charges.push_back({MakeFinding(
          RuleId::kCannotPass, {.message = "the rule files chain more than 100 others for this log",
                                .help = "correct the value that selects them; no file may chain itself"})});
      break;
    }
    ConfigPass pass(*run.emplace_back(waiting.front()), format);
    const KeyFilter wanted = [&](std::string_view key) { return pass.Wants(key); };
    std::erase_if(charges, [&](const PendingFinding& charge) {
      return charge.replaceable && pass.Wants(charge.finding.key);
    });
    int64_t index = -1;
    replay([&](const MarkedLine& line) {
      const std::string_view record = FindRecord(line.text, format);
      if (record.empty() || (++index, ParseRecord(record, format, event, wanted))) return;
      if (passes == 1) keys.Note(event.key, {line.number, record});
      pass.Accept(event, {line.number, record, line.terminated}, index);
    });
    std::ranges::move(pass.Finish(), std::back_inserter(charges));
    for (const std::string& name : pass.enqueued()) {
      if (const ConfigFile* file = FindChained(name)) {
        waiting.push_back(file);
        if (auto advice = AdviseOnChaining(run.back()->path, file->path))
          charges.push_back({std::move(*advice), false});
        continue;
      }
      charges.push_back(
          {MakeFinding(
               RuleId::kUnknownBenchmark,
               {.message = fmt::format("the log selects the rule file {}, which does not exist", Show(name)),
                .help = "correct the benchmark, division or optimizer that the name is made from"}),
           false});
    }
  }
  const auto has_rules = [](const ConfigFile* file) {
    return !file->keys.empty() || !file->end_checks.empty();
  };
  if (charges.empty() && std::ranges::none_of(run, has_rules))
    throw Error(first_.path +
                " has no KEY and no END check, so nothing was checked; give a round's common.yaml");
  return OnePerCause(charges, keys, [&](std::string_view key) {
    return std::ranges::any_of(run, [&](const ConfigFile* file) { return file->keys.contains(key); });
  });
}

}  // namespace mlcomply::compliance
