#pragma once

#include <array>
#include <functional>
#include <string>
#include <utility>
#include <vector>
#include "compliance/suite/request.h"

namespace mlcomply::compliance::inference {

struct Options {
  std::string ruleset{};  // If empty, it follows from the logs' seeds or date.
  bool werror = false;
  bool strict = false;
  bool partial = false;  // A log without an outcome is judged by its settings.

  // The official checker's flags.
  std::string submitter{};
  bool submission_exceptions = false;
  bool private_ids = false;
  bool skip_power_check = false;
  bool skip_empty_files_check = false;
  bool skip_meaningful_fields_emptiness_check = false;
  bool skip_extra_accuracy_files_check = false;
  bool skip_dataset_size_check = false;
  // It ignores these. Here they turn off advice.
  bool skip_calibration_check = false;
  bool skip_extra_files_in_root_check = false;
  bool skip_all_systems_have_results_check = false;

  // What a log does not say about itself. Where empty, they follow from its path and its data set.
  std::string model{};
  std::string scenario{};
  std::string division{};
  std::string compliance_test{};
  size_t token_bytes = 4;

  std::vector<std::string> previous{};  // These folders hold earlier rounds.

  int jobs = 1;
  std::function<void(size_t done, size_t all)> progress{};
};

constexpr Option AuditSwitch(std::string_view name, std::string_view help) {
  return {name, Option::Type::kSwitch, "check audit assemble pack", help};
}

inline constexpr auto kAuditSwitches = std::to_array<std::pair<Option, bool Options::*>>({
    {{"submission-exceptions", Option::Type::kSwitch, "check audit assemble pack run watch",
      "Excuse a LoadGen with uncommitted changes, and fail other errors of a performance run"},
     &Options::submission_exceptions},
    {AuditSwitch("private-ids", "Fill the CSV's PrivateID column"), &Options::private_ids},
    {AuditSwitch("skip-power-check", "Do not check the power tool's session"), &Options::skip_power_check},
    {AuditSwitch("skip-empty-files-check", "Allow an empty README.md or user.conf"),
     &Options::skip_empty_files_check},
    {AuditSwitch("skip-meaningful-fields-emptiness-check", "Allow empty fields in descriptions"),
     &Options::skip_meaningful_fields_emptiness_check},
    {AuditSwitch("skip-extra-accuracy-files-check", "Do not ask for images and videos"),
     &Options::skip_extra_accuracy_files_check},
    {{"skip-dataset-size-check", Option::Type::kSwitch, "check audit assemble pack run watch",
      "Do not count the accuracy run's samples"},
     &Options::skip_dataset_size_check},
    {AuditSwitch("skip-calibration-check", "No advice on a missing calibration.md"),
     &Options::skip_calibration_check},
    {AuditSwitch("skip-extra-files-in-root-check", "No advice on files in the root"),
     &Options::skip_extra_files_in_root_check},
    {AuditSwitch("skip-all-systems-have-results-check", "No advice on systems without results"),
     &Options::skip_all_systems_have_results_check},
});

}  // namespace mlcomply::compliance::inference
