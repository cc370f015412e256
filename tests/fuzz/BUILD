"""libFuzzer targets, one for each parser. `tools/test fuzz` builds and runs them."""

load("@rules_cc//cc:defs.bzl", "cc_binary")

[cc_binary(
    name = name,
    srcs = [name + "_fuzzer.cc"],
    tags = ["manual"],
    deps = deps,
) for name, deps in {
    "accuracy_log": ["//compliance/inference"],
    "convolution_config": ["//runners/bench"],
    "evaluator": ["//compliance/official_config"],
    "files": [
        "//runners/data",
        "//runners/train/saving",
    ],
    "formula": ["//compliance/rules"],
    "idx": ["//runners/data"],
    "inference": [
        "//compliance/inference/suite",
        "//compliance/render",
        "//compliance/render/spreadsheets",
    ],
    "job_output": [
        "//compliance/render",
        "//compliance/training/suite",
    ],
    "json": ["//base/json:reader"],
    "log": [
        "//compliance:checker",
        "//compliance:report",
    ],
    "pattern": ["//base/text:pattern"],
    "record": ["//compliance/reader"],
    "rule_file": ["//compliance/training/suite"],
    "run_splitter": ["//compliance:checker"],
    "secrets": ["//compliance/submission"],
    "slurm": ["//compliance/live/cluster"],
    "submission": ["//compliance:summary"],
    "user_conf": ["//compliance/inference"],
}.items()]
