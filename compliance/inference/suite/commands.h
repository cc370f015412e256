// Inference's commands, and the options that only they have.
#pragma once

#include "compliance/inference/options.h"
#include "compliance/suite/suite.h"

namespace mlcomply::compliance {
namespace option {

inline constexpr Option kModel{"model", kText, "check show compare assemble run watch",
                               "By default that of the log's folder, or of its data set's size", "NAME"};
inline constexpr Option kScenario{"scenario", kText, "check show compare plan assemble run watch",
                                  "The result's, if it is Interactive or derived from another", "NAME"};
inline constexpr Option kComplianceTest{"compliance-test", kText, "check show run watch",
                                        "The run is that of a test, such as TEST01", "NAME"};
inline constexpr Option kSubmitter{"submitter", kText, "check audit pack", "Only this organisation", "NAME"};
inline constexpr Option kLoadGenLog{
    "loadgen-log", kTexts, "run",
    "A log that LoadGen writes in a container or on another machine; may be repeated", "FILE"};
inline constexpr Option kQps{"qps", kNumber, "plan",
                             "The expected samples a second, or queries a second outside Offline", "RATE"};
inline constexpr Option kSystemType{"system-type", kText,
                                    "plan",        "By default datacenter, if the model has that",
                                    "NAME",        "datacenter edge datacenter,edge"};
inline constexpr Option kMeasurements{
    "measurements", kText, "assemble",
    "The weights' and inputs' types; by default a measurements.json beside the runs, or a form", "FILE"};
inline constexpr Option kDtype{"dtype",    kText,
                               "assemble", "The type of the tokens in TEST06's log; by default int32",
                               "NAME",     "int16 int32 int64"};

}  // namespace option

namespace inference {

void RunCheck(const Request& request, Reply& reply);
void RunAudit(const Request& request, Reply& reply);
void RunShow(const Request& request, Reply& reply);
void RunCompare(const Request& request, Reply& reply);

void RunPlan(const Request& request, Reply& reply);
void RunAssemble(const Request& request, Reply& reply);
void RunPack(const Request& request, Reply& reply);

// Throws an Error if an option names no round, model, scenario or test. With a reply, they show progress.
Options OptionsOf(const Request& request, Reply* reply = nullptr);

}  // namespace inference
}  // namespace mlcomply::compliance
