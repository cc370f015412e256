load("//base/yaml:embed.bzl", "embedded_yaml")
load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "inference",
    srcs = glob(["**/*.cc"]) + [":embedded_data"],
    hdrs = glob(["**/*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//base:byte_block",
        "//base:parallel",
        "//base:status",
        "//base/files",
        "//base/files:output",
        "//base/hash",
        "//base/json",
        "//base/json:reader",
        "//base/text",
        "//base/text:pattern",
        "//base/text:utf8",
        "//base/yaml",
        "//compliance/findings",
        "//compliance/reader",
        "//compliance/submission",
        "//compliance/suite",
        "//logger:event",
        "//logger:tags",
        "//tools/vendor:boost_math",
        "//tools/vendor:fmt",
    ],
)

embedded_yaml(
    name = "embedded_data",
    srcs = [
        "data/models.yaml",
        "data/rounds.yaml",
    ],
    function = "mlcomply::compliance::EmbeddedInferenceFiles",
)

exports_files(
    ["data/rounds.yaml"],
    visibility = ["//tests:__subpackages__"],
)
