// Builds a submission's folder from the outputs of jobs.
#pragma once

#include <string>
#include <vector>

#include "compliance/submission/assembly.h"
#include "compliance/training/audit/audit.h"

namespace mlcomply::compliance {

struct AssembleOptions {
  std::string system{};       // By default the name of `system_json`, or else what each log says.
  std::string system_json{};  // By default the :::SYSJSON line of a log.
  bool weak_scaling = false;
  bool write_scaling = false;
  bool private_ids = false;
  bool one_system = false;  // Runs are taken for one machine's whatever their speeds.
  AuditOptions audit{};
};

struct AuditedAssembly {
  Assembly assembly;
  Audit audit;
};

// Adds the runs among `inputs` to the folder `organisation`, and audits it. It changes no file that
// exists, so it can be called again with more runs. Throws an Error if there is no finished run, or a file
// cannot be written.
AuditedAssembly Assemble(const Checker& checker, const std::vector<std::string>& inputs,
                         const std::string& organisation, const AssembleOptions& options = {});

}  // namespace mlcomply::compliance
