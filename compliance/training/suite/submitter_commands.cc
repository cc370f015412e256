#include <filesystem>

#include "base/files/folder.h"
#include "compliance/submission/answers.h"
#include "compliance/submission/pack.h"
#include "compliance/training/log/unused_rules.h"
#include "compliance/training/round/ranking.h"
#include "compliance/training/round/round.h"
#include "compliance/training/suite/answers.h"
#include "compliance/training/suite/commands.h"

namespace mlcomply::compliance::training {

void RunPlan(const Request& request, Reply& reply) {
  if (request.Has(option::kOut)) throw Error("Training's plan writes no file; leave out --out");
  const Checker checker(CheckOptionsOf(request));
  const AuditOptions shared = AuditOptionsOf(request, reply);
  const std::string& benchmark = request.operands.at(0);
  const PlanOptions options{
      {request.operands.begin() + 1, request.operands.end()}, shared.rcp, shared.reading};
  const std::optional<double> batch = request.Number(option::kBatch);
  const Plan plan = MakePlan(checker, benchmark,
                             batch ? std::optional(static_cast<int64_t>(*batch)) : std::nullopt, options);
  const std::vector<Finding> unused =
      RuleFilesForOtherLogs({.ruleset = plan.ruleset, .benchmark = benchmark}, checker.book());
  if (!unused.empty() && unused.size() == checker.book().added_files().size())
    throw Error(unused.front().message + "; " + unused.front().help);
  for (const Finding& each : unused) reply.Notify(each.message + "; " + each.help);
  reply.Give(AnswerOf(plan));
}

void RunShow(const Request& request, Reply& reply) {
  const Checker checker(CheckOptionsOf(request));
  const std::vector<std::string> logs = ListLogs(request, /*skip_copies=*/true, reply);
  reply.GiveEach(logs.size(), option::JobsOf(request), [&](size_t i) {
    std::vector<Answer> answers;
    for (const Profile& profile : ReadProfiles(checker, logs[i])) answers.push_back(AnswerOf(profile));
    return answers;
  });
}

void RunCompare(const Request& request, Reply& reply) {
  const Checker checker(CheckOptionsOf(request));
  const ReadingOptions reading = AuditOptionsOf(request, reply).reading;
  const std::string& a = request.operands.at(0);
  const std::string& b = request.operands.at(1);
  reply.Give(IsRoundFolder(b) ? AnswerOf(RankResult(checker, a, b, reading))
                              : AnswerOf(Compare(checker, a, b, reading)));
}

void RunAssemble(const Request& request, Reply& reply) {
  const AssembleOptions options{.system = request.Text(option::kSystem),
                                .system_json = request.Text(option::kSystemJson),
                                .weak_scaling = request.Has(option::kWeakScaling),
                                .write_scaling = request.Has(option::kWriteScaling),
                                .private_ids = request.Has(option::kGeneratePrivateIds),
                                .one_system = request.Has(option::kOneSystem),
                                .audit = AuditOptionsOf(request, reply)};
  const auto [assembly, audit] =
      Assemble(Checker(CheckOptionsOf(request)), request.operands, request.Text(option::kOut), options);
  reply.Give(InferredFrom("the logs of " + audit.path, request, AnswerOf(assembly, AnswerOf(audit))));
}

void RunPack(const Request& request, Reply& reply) {
  const std::string& folder = request.operands.at(0);
  if (!IsFolder(folder)) throw Error(folder + ": there is no such folder; give the organisation's");
  const std::filesystem::path root = std::filesystem::canonical(folder);
  // The names are those of the official pack_submission.sh.
  const ArchiveLayout layout{root.parent_path(), {"./" + root.filename().string()}, root.filename(), [&] {
                               return ReadPassword(request.Text(option::kPasswordFile), request);
                             }};
  const auto audit = [&] {
    const Audit audited =
        AuditSubmission(Checker(CheckOptionsOf(request)), folder, AuditOptionsOf(request, reply));
    return InferredFrom("the logs of " + folder, request, AnswerOf(audited));
  };
  reply.Give(Pack(layout, audit, request, reply));
}

}  // namespace mlcomply::compliance::training
