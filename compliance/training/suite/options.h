// The options that only Training has.
#pragma once

#include <array>

#include "compliance/suite/suite.h"
#include "compliance/training/log/checker.h"

namespace mlcomply::compliance::option {

inline constexpr Option kRules{"rules", kTexts,
                               "check score audit plan show compare assemble pack rules run watch",
                               "A rule file with a benchmark of your own; may be repeated", "FILE"};
inline constexpr Option kConfig{"config", kText, "check",
                                "An official rule file to run in place of the built-in rules", "FILE"};
inline constexpr Option kCustomRcps{"custom_rcps", kTexts, "score audit plan",
                                    "Reference points in the official JSON format; may be repeated", "FILE"};
inline constexpr Option kRcpPass{"rcp_pass",
                                 kText,
                                 "score audit plan",
                                 "Which reference points count; by default pruned_rcps",
                                 "NAME",
                                 "pruned_rcps full_rcps convex_rcps"};
inline constexpr Option kCommitteeFactors{"committee-factors", kSwitch, "score audit",
                                          "Take the factors in scaling.json as set by the review"};
inline constexpr Option kCommitteeFactor{
    "committee-factor", kNumber, "score",
    "A scaling factor that the review has set, in place of the computed one", "FACTOR"};
inline constexpr Option kBertTrainSamples{"bert_train_samples", kSwitch, "score",
                                          "Take BERT's progress from train_samples"};
inline constexpr Option kRcpBertTrainSamples{"rcp-bert-train-samples", kSwitch, "audit",
                                             kBertTrainSamples.help};
inline constexpr Option kWeakScaling{"is_weak_scaling", kSwitch, "score assemble",
                                     "Take all runs as one HPC throughput result"};
inline constexpr Option kWriteScaling{"write-scaling", kSwitch, "score assemble",
                                      "Write scaling.json for the official summarizer"};
inline constexpr Option kRcpBypass{"rcp-bypass", kSwitch, "audit", "Waive the convergence test"};
inline constexpr Option kSeedBypass{"seed-checker-bypass", kSwitch, "audit", "Waive the check of the seeds"};
inline constexpr Option kBatch{"batch", kInteger, "plan",
                               "The global batch size; without it, all that have reference points", "N"};
inline constexpr Option kGeneratePrivateIds{"generate_private_ids", kSwitch, "assemble",
                                            "Write privateid.json for each system"};
inline constexpr Option kPasswordFile{"password-file", kText, "pack",
                                      "Its first line is the password; by default it is asked for", "FILE"};

// With these, the stand-in for mlperf_logging answers as the official tools do.
inline constexpr Option kAsClosed{"as-closed", kSwitch, "score", ""};
inline constexpr Option kNoTopLevelParams{"no-top-level-params", kSwitch, "audit", ""};
inline constexpr Option kStoredScaling{"stored-scaling", kSwitch, "audit", ""};
inline constexpr Option kPart{"part", kText, "audit", "", "", "system repository"};

inline constexpr std::array kOfTraining = {kRules,
                                           kConfig,
                                           kCustomRcps,
                                           kRcpPass,
                                           kCommitteeFactors,
                                           kCommitteeFactor,
                                           kBertTrainSamples,
                                           kRcpBertTrainSamples,
                                           kWeakScaling,
                                           kWriteScaling,
                                           kRcpBypass,
                                           kSeedBypass,
                                           kBatch,
                                           kGeneratePrivateIds,
                                           kPasswordFile,
                                           kAsClosed,
                                           kNoTopLevelParams,
                                           kStoredScaling,
                                           kPart};

}  // namespace mlcomply::compliance::option
