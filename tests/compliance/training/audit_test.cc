#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compliance/render/training/summary.h"
#include "compliance/training/audit/params.h"
#include "tests/compliance/sample_submission.h"
#include "tests/support/random_input.h"

namespace mlcomply::testing {
namespace {

using namespace compliance;
namespace fs = std::filesystem;

struct Submission : SampleSubmission {
  std::string Verdict() const { return Kinds(Audited()); }

  void PutAll(const std::function<void(SampleLog&, int)>& change, int epochs = 4) const {
    for (int i = 0; i < 5; ++i) {
      SampleLog log = Run(i, 10 + i, epochs);
      change(log, i);
      Put(i, log);
    }
  }

  std::string Snapshot() const {
    Strings entries;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
      entries.push_back(entry.path().string() +
                        std::to_string(entry.last_write_time().time_since_epoch().count()) +
                        (entry.is_regular_file() ? ReadFile(entry.path()) : ""));
    }
    std::ranges::sort(entries);
    return Joined(entries);
  }
};

std::string InForce(const std::string& text, ParamsLevel level) {
  const Params params = ParseParams(text, level);
  return Joined({params.flags.begin(), params.flags.end()}) + Kinds(true, params.findings).substr(4);
}

BOOST_FIXTURE_TEST_SUITE(audit_test, Submission)

BOOST_AUTO_TEST_CASE(AnAuditChangesNothingAndSaysTheSameTwice) {
  BOOST_TEST(Verdict() == "pass");
  Write(kResult + "scaling.json", R"({"scaling_factor": 2})");
  const std::string before = Snapshot();
  const std::string first = RenderText(Audited({.reading = {.jobs = 4}}), false);
  EXPECT_CONTAINS(first, "12.000");
  BOOST_TEST(RenderText(Audited(), false) == first);
  BOOST_TEST(Snapshot() == before);
}

BOOST_AUTO_TEST_CASE(EachLogIsOpenedOnceToBeReadAndOnceToSeeWhetherItIsPacked) {
  const int watch = inotify_init1(IN_NONBLOCK);
  // With the closing too, as equal events in a row are merged.
  BOOST_REQUIRE(inotify_add_watch(watch, (root + kResult + "result_2.txt").c_str(), IN_OPEN | IN_CLOSE) >= 0);
  Audited();
  std::array<inotify_event, 8> events{};
  BOOST_TEST(read(watch, events.data(), sizeof events) == static_cast<ssize_t>(4 * sizeof(inotify_event)));
  close(watch);
}

BOOST_AUTO_TEST_CASE(TheRunCountIsExact) {
  Put(5, Run(5, 15));
  BOOST_TEST(Verdict() == "fail error[wrong-run-count]");
  fs::rename(root + kResult + "result_5.txt", root + kResult + "Result_5.txt");
  BOOST_TEST(Verdict() == "pass advice[stray-file]");
}

BOOST_AUTO_TEST_CASE(OneRunMayFailUnlessTheOfficialCheckerCrashesOnIt) {
  Put(0, Run(0, 10).Add("train_samples", 1000));
  Put(1, Run(1, 11).Drop("cache_clear"));
  BOOST_TEST(Verdict().starts_with("pass warning[dropped-run]"));
  BOOST_TEST(Kinds(Audited({}, {.werror = true})).starts_with("fail error[too-many-failed-runs]"));
  Put(1, Run(1, 11).Set("eval_accuracy", nullptr));
  BOOST_TEST(Verdict().starts_with("fail error[official-crash]"));
}

BOOST_AUTO_TEST_CASE(ACrashFollowsFromTheCauseAndNotFromTheWordsOfAFinding) {
  const auto crashes = [&](const std::string& log) {
    Write(kResult + "result_1.txt", log);
    return CountOf(Verdict(), "official-crash") > 0;
  };
  BOOST_TEST(crashes(Run(1, 11).Text() + R"(:::MLLOG {"time_ms": 1, "key": "loss", "value": 1})"));
  BOOST_TEST(!crashes(Run(1, 11).Text() + R"(:::MLLOG {"time_ms": 1, "key": "lo)"));
  BOOST_TEST(!crashes(Run(1, 11).Set("opt_name", "it has no valid name").Text()));
}

BOOST_AUTO_TEST_CASE(ConvergenceCanBeWaivedOnlyIfItCanBeTested) {
  PutAll([](SampleLog&, int) {}, 2);
  BOOST_TEST(Verdict() == "fail error[too-fast]");
  BOOST_TEST(Kinds(Audited({.rcp_bypass = true})) == "pass warning[too-fast]");
  PutAll([](SampleLog& log, int) { log.Set("global_batch_size", 99999); });
  EXPECT_CONTAINS(AllFindings(Audited()).at(0).message,
                  "the batch size is 99,999, and the reference points cover ");
  PutAll([](SampleLog& log, int i) { log.Set("global_batch_size", 256 + i); });
  BOOST_TEST(Kinds(Audited({.rcp_bypass = true})) ==
             "fail error[convergence-unknown] advice[mixed-hyperparameters]");
  PutAll([](SampleLog& log, int i) {
    log["run_stop"].metadata = Value::Object{{"status", i < 2 ? "aborted" : "success"}};
  });
  BOOST_TEST(Kinds(Audited({.rcp_bypass = true})).starts_with("fail error[not-converged]"));
  Describe("division", "Closed");
  BOOST_TEST(Verdict().starts_with("pass advice[not-checked]"));
}

BOOST_AUTO_TEST_CASE(SeedsAreThereAndDiffer) {
  PutAll([](SampleLog& log, int i) { log.Set("seed", (uint64_t{1} << 63) + i); });
  BOOST_TEST(Verdict() == "pass");
  PutAll([](SampleLog& log, int i) { log.Set("seed", "1234567890123456789012" + std::to_string(i)); });
  BOOST_TEST(Verdict() == "pass");
  PutAll([](SampleLog& log, int i) { log.Set("seed", i); });
  BOOST_TEST(Verdict() == "pass advice[weak-seeds]");
  for (const auto& [seed, rule] :
       {std::pair<Value, std::string>("3", "repeated-seed"), {3.5, "repeated-seed"}, {"abc", "bad-seed"}}) {
    Put(4, Run(4, 14).Set("seed", seed));
    BOOST_TEST(Verdict().starts_with("fail error[" + rule));
  }
  Put(4, Run(4, 14).Drop("seed"));
  BOOST_TEST(Verdict().starts_with("fail error[missing-seed]"));
  BOOST_TEST(Audited({.seed_checker_bypass = true}).passed);
}

BOOST_AUTO_TEST_CASE(WaiversCountExactlyWhenTheOfficialToolsTakeThem) {
  BOOST_TEST(InForce("rcp-bypass\nseed-checker-bypass \n", ParamsLevel::kTop) ==
             "rcp-bypass seed-checker-bypass");
  BOOST_TEST(InForce("rcp-by\nwerror", ParamsLevel::kTop) == "rcp-bypass advice[ignored-waiver]");
  BOOST_TEST(InForce("\n", ParamsLevel::kTop) == "");
  for (const char* text : {"rcp-bypass\r\n", "rcp_bypass\n", "--rcp-bypass\n", "rcp\n", "\n\n"})
    BOOST_TEST(InForce(text, ParamsLevel::kTop) == " error[malformed-params]", text);
  BOOST_TEST(InForce("rcp-bypass\r\nseed-checker-bypass", ParamsLevel::kNested) ==
             "seed-checker-bypass advice[ignored-waiver]");

  PutAll([](SampleLog&, int) {}, 2);
  for (const std::string& folder : Strings{"", "results/box/", kResult}) {
    for (const bool newline : {false, true}) {
      Write(folder + "package_checker_params", newline ? "rcp-bypass\n" : "rcp-bypass");
      const Audit audit = Audited();
      BOOST_TEST(audit.passed == (newline == folder.empty()));
      BOOST_TEST(audit.waivers.size() + CountOf(Kinds(audit), "ignored-waiver") == 1U);
    }
    fs::remove(root + folder + "package_checker_params");
  }
}

BOOST_AUTO_TEST_CASE(AWaiverInAnyTextDependsOnItsLineEndAlone) {
  RandomInput random(12);
  for (int i = 0; i < 2000; ++i) {
    const std::string text = "\n" + random.TextOf({"rcp-bypass", "\n", "\r", " ", "x"}, 6);
    BOOST_REQUIRE(ParseParams(text, ParamsLevel::kNested).Has(kRcpBypass) ==
                  (text.ends_with("\nrcp-bypass") || text.ends_with("\rrcp-bypass")));
    BOOST_REQUIRE(CountOf(text, "\nrcp-bypass\n") == 0 ||
                  ParseParams(text, ParamsLevel::kTop).Has(kRcpBypass));
  }
}

BOOST_AUTO_TEST_CASE(TheSystemIsDescribedInFull) {
  Describe("accelerators_per_node", 8);
  BOOST_TEST(Verdict() == "pass advice[official-crash]");
  Describe("accelerators_per_node", "8");
  Describe("status", "preview");
  Describe("cooling", nullptr);
  BOOST_TEST(Verdict() == "fail error[missing-field] error[wrong-value]");
  for (const std::string& text : Strings{"", "[]", "{\n\"a\": 1,\n}", "\xEF\xBB\xBF{}", "{\"a\": \"\xE9\"}",
                                         std::string(100000, '[')}) {
    Write("systems/box.json", text);
    BOOST_TEST(Verdict() == "fail error[malformed-json]");
  }
  fs::rename(root + "systems/box.json", root + "systems/Box.txt");
  BOOST_TEST(Verdict() == "fail error[missing-system]");
  BOOST_TEST((!Audited().results.at(0).passed && !Audited().results.at(0).minutes));
}

BOOST_AUTO_TEST_CASE(LinksAndOddFilesAreFindings) {
  fs::create_symlink("loop", root + "results/loop");
  fs::create_symlink("..", root + "systems/up");
  Write("read me", "");
  Write("large", "");
  fs::resize_file(root + "large", (50 << 20) + 1);
  BOOST_TEST(Verdict() == "pass advice[broken-link] advice[file-name] advice[file-size]");
  const std::string log = root + kResult + "result_0.txt";
  fs::remove(log);
  fs::create_symlink("nowhere", log);
  EXPECT_CONTAINS(Verdict(), "error[unreadable-file]");
  fs::remove(log);
  BOOST_REQUIRE(mkfifo(log.c_str(), 0600) == 0);
  EXPECT_CONTAINS(Verdict(), "error[unreadable-file]");
}

BOOST_AUTO_TEST_CASE(PowerFilesCountAgainstTheirRun) {
  for (int i = 1; i < 5; ++i) Meter(i, 10 + i, 100);
  BOOST_TEST(Verdict() == "pass warning[dropped-run] warning[power-files] advice[no-energy]");
  fs::rename(root + kResult + "power/result_3/node_0.txt", root + kResult + "power/result_3/node_1.txt");
  BOOST_TEST(Verdict().starts_with("fail error[too-many-failed-runs] error[power-files]"));
}

BOOST_AUTO_TEST_CASE(RunsAreComparedWithEachOtherAndWithTheirPlace) {
  SampleLog copy = Run(0, 10).Set("seed", 424242);
  Put(1, copy);
  BOOST_TEST(Verdict() == "pass advice[duplicate-run]");
  for (Event& event : copy.events) event.time_ms += 5e6;
  Put(1, copy);
  BOOST_TEST(Verdict() == "pass advice[duplicate-run]");
  Put(1, Run(1, 11).Set("opt_base_learning_rate", 2e-4).Set("submission_org", "ORG Inc."));
  BOOST_TEST(Verdict() == "pass advice[mixed-hyperparameters]");
  Put(1, Run(1, 11).Set("submission_org", "Another"));
  BOOST_TEST(Verdict() == "pass advice[identity-mismatch]");
  BOOST_TEST(!Audited({}, {.strict = true}).passed);
  Put(1, Run(1, 11));
  fs::copy(root + kResult, root + "results/box/RetinaNet50");
  BOOST_TEST(Verdict() == "pass advice[not-checked]");
  EXPECT_CONTAINS(AllFindings(Audited()).at(0).help, "the nearest name is retinanet");
}

BOOST_AUTO_TEST_CASE(TextStaysTextOnThePageAndInTheTable) {
  Describe("system_name", "=1+1,\"<b>\"\n");
  Put(1, Run(1, 11).Set("opt_name", "</pre><script>"));
  const Audit audit = Audited();
  EXPECT_CONTAINS(RenderCsv({audit}), "closed,Preview,Org,\"'=1+1,\"\"<b>\"\"\n\",1,");
  const std::string page = RenderHtml({audit});
  BOOST_TEST(CountOf(page, "<script") == 0U);
  EXPECT_CONTAINS(page, "&#60;/pre&#62;&#60;script&#62;");
  BOOST_TEST(CountOf(page, "<svg") == 3U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
