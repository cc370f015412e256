#include <fmt/format.h>

#include <filesystem>

#include "base/files/folder.h"
#include "compliance/inference/assemble/assemble.h"
#include "compliance/inference/audit/layout.h"
#include "compliance/inference/log/log_context.h"
#include "compliance/inference/suite/answers.h"
#include "compliance/inference/suite/commands.h"
#include "compliance/submission/answers.h"
#include "compliance/submission/pack.h"
#include "compliance/suite/json_values.h"

namespace mlcomply::compliance::inference {

void RunPlan(const Request& request, Reply& reply) {
  PlanOptions options{OptionsOf(request),
                      request.Text(option::kSystemType),
                      request.Number(option::kQps),
                      {request.operands.begin() + 1, request.operands.end()}};
  options.common.model = request.operands.at(0);
  const Plan plan = MakePlan(options);
  reply.Give(
      AnswerOf(plan, request.Has(option::kOut) ? WritePlan(plan, request.Text(option::kOut)) : Names()));
}

void RunAssemble(const Request& request, Reply& reply) {
  const Assembled done =
      Assemble(request.operands, request.Text(option::kOut),
               {OptionsOf(request, &reply), request.Text(option::kSystem), request.Text(option::kSystemJson),
                request.Text(option::kMeasurements), request.Has(option::kOneSystem)});
  Answer answer = compliance::AnswerOf(done.assembly, AnswerOf(done.audit));
  Facts missing;
  for (const std::string& run : done.missing) missing.emplace_back(run, "");
  answer.closing = {{"Runs still to make", std::move(missing)}};
  answer.outer_fields.emplace_back("missing", ToArray(done.missing));
  answer.notices = done.notices;
  if (!request.Has(option::kRuleset)) answer.inferred_from = "the runs' seeds";
  reply.Give(std::move(answer));
}

// The archive has the divisions at its top, and is not encrypted.
void RunPack(const Request& request, Reply& reply) {
  const std::string& folder = request.operands.at(0);
  Options options = OptionsOf(request, &reply);
  options.skip_extra_files_in_root_check = Locate(folder).value_or(Scope()).is_root;
  Scope scope = IsFolder(folder) ? Locate(std::filesystem::canonical(folder)).value_or(Scope()) : Scope();
  std::erase_if(scope.organisations, [&](const Organisation& each) {
    return !options.submitter.empty() && each.name != options.submitter;
  });
  if (scope.organisations.empty() || !scope.below.empty() || scope.organisations[0].division.empty())
    throw Error(folder +
                ": it is no organisation's folder; give ROOT/closed/ORG, or ROOT for all its divisions");
  ArchiveLayout layout{std::filesystem::path(scope.organisations[0].folder).parent_path().parent_path(),
                       {},
                       scope.organisations[0].name};
  for (const Organisation& each : scope.organisations) {
    if (each.name != layout.organisation)
      throw Error(folder + ": it holds several organisations; choose one with --submitter");
    layout.tops.push_back(each.division + "/" + each.name);
  }
  for (const char* division : {"closed/", "open/", "network/"}) {
    if (const std::string top = division + layout.organisation;
        IsFolder(layout.base / top) && std::ranges::count(layout.tops, top) == 0)
      reply.Notify(fmt::format("{} is not packed; give {} to pack all divisions into one archive", top,
                               layout.base.string()));
  }
  reply.Give(Pack(
      layout, [&] { return AnswerOf(AuditSubmission(folder, options)); }, request, reply));
}

}  // namespace mlcomply::compliance::inference
