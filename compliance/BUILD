load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

package(default_visibility = ["//tests:__subpackages__"])

cc_binary(
    name = "mlcomply",
    srcs = glob(["cli/*"]),
    visibility = ["//visibility:public"],
    deps = [
        ":checker",
        ":report",
        "//logger:tags",
        "//tools/vendor:cli11",
        "//tools/vendor:fmt",
    ],
)

cc_library(
    name = "checker",
    srcs = [
        "checker.cc",
        "log_check.cc",
        "log_check.h",
    ],
    hdrs = ["checker.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":engine",
        ":finding",
        ":reader",
        ":rules",
        "//tools/vendor:fmt",
    ],
)

cc_library(
    name = "finding",
    hdrs = ["finding.h"],
    deps = ["//logger:event"],
)

cc_library(
    name = "reader",
    srcs = glob(["reader/*.cc"]),
    hdrs = glob(["reader/*.h"]),
    deps = [
        "//logger:event",
        "//logger:line_format",
        "//tools/vendor:rapidjson",
        "//tools/vendor:zlib",
    ],
)

genrule(
    name = "embedded_rules",
    srcs = glob(["rules/data/*.yaml"]),
    outs = ["embedded_rules.cc"],
    cmd = "$(location rules/embed.sh) $(SRCS) > $@",
    tools = ["rules/embed.sh"],
)

cc_library(
    name = "rules",
    srcs = glob(["rules/*.cc"]) + [":embedded_rules"],
    hdrs = glob(["rules/*.h"]),
    deps = [
        ":reader",
        "//logger:event",
        "//logger:line_format",
        "//tools/vendor:fmt",
        "//tools/vendor:yaml_cpp",
    ],
)

cc_library(
    name = "engine",
    srcs = glob(["engine/*.cc"]),
    hdrs = glob(["engine/*.h"]),
    deps = [
        ":finding",
        ":reader",
        ":rules",
        "//logger:tags",
        "//tools/vendor:fmt",
    ],
)

cc_library(
    name = "report",
    srcs = glob(["report/*.cc"]),
    hdrs = ["report/render.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":finding",
        "//tools/vendor:fmt",
        "//tools/vendor:rapidjson",
    ],
)
