"""libFuzzer targets, one for each parser. `tools/test fuzz` builds and runs them."""

load("@rules_cc//cc:defs.bzl", "cc_binary")

[cc_binary(
    name = name,
    srcs = [name + "_fuzzer.cc"],
    tags = ["manual"],
    deps = deps,
) for name, deps in {
    "convolution_config": ["//runners/bench"],
    "evaluator": ["//compliance/official_config"],
    "files": [
        "//runners/data",
        "//runners/train/saving",
    ],
    "formula": ["//compliance/rules"],
    "idx": ["//runners/data"],
    "inference": [
        "//compliance/inference",
        "//compliance/render/inference",
    ],
    "job_message": ["//compliance/live/job"],
    "job_output": ["//compliance/render/workflow"],
    "json": ["//base/json:reader"],
    "log": [
        "//compliance:checker",
        "//compliance:report",
    ],
    "record": ["//compliance/reader"],
    "submission": ["//compliance:summary"],
    "rule_file": [
        "//compliance:checker",
        "//compliance:report",
        "//compliance/rules",
    ],
}.items()]
