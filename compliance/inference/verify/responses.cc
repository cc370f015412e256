#include <fmt/format.h>

#include <unordered_map>
#include <unordered_set>

#include "base/files/new_file.h"
#include "compliance/inference/input/accuracy_log.h"
#include "compliance/inference/verify/conclusion.h"

namespace mlcomply::compliance::inference {
namespace {

// It stands for a response, so that neither log is held in memory.
struct Digest {
  int64_t index;
  std::string first_byte;
  size_t hash;
};

Digest DigestOf(const Response& response, const std::string& path) {
  return {response.index, DecodeHex(response.data.substr(0, 2), path),
          std::hash<std::string_view>()(response.data)};
}

struct AccuracyRun {
  std::unordered_map<int64_t, Digest> first{};  // It has only the wanted samples.
  int64_t entries = 0;
  int64_t duplicates = 0;
  int64_t differing_duplicates = 0;
};

// Hashing only the wanted responses leaves the time to reading. A sample that comes twice needs a second
// pass.
AccuracyRun ReadAccuracyRun(const std::string& path, std::unordered_set<int64_t> wanted) {
  AccuracyRun run;
  std::unordered_set<int64_t> seen;
  const size_t wanted_before = wanted.size();
  ReadResponses(path, [&](const Response& response) {
    ++run.entries;
    if (!seen.insert(response.index).second) ++run.duplicates, wanted.insert(response.index);
    if (!wanted.contains(response.index)) return;
    const Digest digest = DigestOf(response, path);
    if (run.first.try_emplace(response.index, digest).first->second.hash != digest.hash)
      ++run.differing_duplicates;
  });
  return wanted.size() == wanted_before ? run : ReadAccuracyRun(path, std::move(wanted));
}

}  // namespace

Verification VerifyResponses(const std::string& accuracy_log, const std::string& test_log) {
  std::vector<Digest> tested;
  std::unordered_set<int64_t> sampled;
  ReadResponses(test_log, [&](const Response& response) {
    tested.push_back(DigestOf(response, test_log));
    sampled.insert(response.index);
  });
  const AccuracyRun run = ReadAccuracyRun(accuracy_log, std::move(sampled));
  // The official script compares a sample that the test repeats with the test's own last response.
  std::unordered_map<int64_t, Digest> latest = run.first;
  int64_t found = 0;
  int64_t differing = 0;
  int64_t differing_anywhere = 0;
  for (const Digest& digest : tested) {
    if (const auto known = latest.find(digest.index); known != latest.end()) {
      ++found;
      differing += known->second.first_byte != digest.first_byte ? 1 : 0;
    }
    const auto original = run.first.find(digest.index);
    differing_anywhere += original == run.first.end() || original->second.hash != digest.hash ? 1 : 0;
    latest.insert_or_assign(digest.index, digest);
  }
  std::string failure;
  if (found == 0) failure = "none of its responses is to a sample of the accuracy run";
  if (differing > 0)
    failure = fmt::format("{} of its {} responses differ from the accuracy run's", differing, tested.size());
  Verification verification = Conclude(
      fmt::format(
          "num_acc_log_entries = {}\nnum_acc_log_duplicate_keys = {}\nnum_acc_log_data_mismatch = "
          "{}\nnum_perf_log_entries = {}\n"
          "num_perf_log_qsl_idx_match = {}\nnum_perf_log_data_mismatch = {}\nnum_missing_qsl_idxs = {}\n",
          run.entries, run.duplicates, run.differing_duplicates, tested.size(), found, differing,
          std::ssize(tested) - found),
      std::move(failure));
  if (verification.passed() && differing_anywhere > 0)
    verification.advice =
        fmt::format("{} of its {} responses differ from the accuracy run's, although the first bytes agree",
                    differing_anywhere, tested.size());
  return verification;
}

void WriteBaseline(const std::string& accuracy_log, const std::string& test_log, const std::string& path) {
  std::unordered_set<int64_t> sampled;
  ReadResponses(test_log, [&](const Response& response) { sampled.insert(response.index); });
  NewFile file(path);
  file.Write("[");
  const char* separator = "\n";
  ReadResponses(accuracy_log, [&](const Response& response) {
    if (!sampled.contains(response.index)) return;
    file.Write(std::exchange(separator, ",\n"));
    file.Write(response.text);
  });
  file.Write("\n]\n");
  file.Publish();
}

}  // namespace mlcomply::compliance::inference
