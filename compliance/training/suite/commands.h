// Training's commands, and what they share.
#pragma once

#include "compliance/training/audit/audit.h"
#include "compliance/training/suite/options.h"

namespace mlcomply::compliance::training {

void RunCheck(const Request& request, Reply& reply);
void RunScore(const Request& request, Reply& reply);
void RunAudit(const Request& request, Reply& reply);

void RunPlan(const Request& request, Reply& reply);
void RunShow(const Request& request, Reply& reply);
void RunCompare(const Request& request, Reply& reply);
void RunAssemble(const Request& request, Reply& reply);
void RunPack(const Request& request, Reply& reply);

void RunRules(const Request& request, Reply& reply);
void RunTags(const Request& request, Reply& reply);

// Returns the files among the operands, and the logs in its folders.
std::vector<std::string> ListLogs(const Request& request, bool skip_copies, Reply& reply);

CheckOptions CheckOptionsOf(const Request& request);
// Its `rcp` and `reading` serve the other commands too.
AuditOptions AuditOptionsOf(const Request& request, Reply& reply);

// Returns the answer with what its round was inferred from, unless the request names the round.
Answer InferredFrom(std::string grounds, const Request& request, Answer answer);

}  // namespace mlcomply::compliance::training
