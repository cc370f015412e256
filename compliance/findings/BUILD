load("//base/yaml:embed.bzl", "embedded_yaml")
load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "findings",
    srcs = [
        "causes.cc",
        "selection.cc",
    ],
    hdrs = [
        "causes.h",
        "finding.h",
        "rule_table.h",
        "selection.h",
    ],
    textual_hdrs = glob(["table/*.def"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base:status",
        "//base/text",
        "//logger:event",
        "//tools/vendor:fmt",
    ],
)

cc_library(
    name = "pages",
    srcs = ["pages.cc"] + [":embedded_pages"],
    hdrs = ["pages.h"],
    visibility = ["//tools/build:compliance_users"],
    deps = [
        ":findings",
        "//base:status",
        "//base/yaml",
    ],
)

embedded_yaml(
    name = "embedded_pages",
    srcs = [":page_files"],
    function = "mlcomply::compliance::EmbeddedPageFiles",
)

filegroup(
    name = "page_files",
    srcs = glob(["pages/*.yaml"]),
    visibility = ["//tests:__subpackages__"],
)
