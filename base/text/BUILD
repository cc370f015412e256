load("//tools/build:unity.bzl", "cc_library")

package(default_visibility = ["//:__subpackages__"])

cc_library(
    name = "text",
    srcs = [
        "near_miss.cc",
        "printable.cc",
        "strings.cc",
    ],
    hdrs = [
        "figures.h",
        "near_miss.h",
        "printable.h",
        "strings.h",
    ],
    deps = [
        ":utf8",
        "//tools/vendor:fmt",
    ],
)

cc_library(
    name = "pattern",
    srcs = ["pattern.cc"],
    hdrs = ["pattern.h"],
    deps = [
        "//base:status",
        "//tools/vendor:pcre2",
    ],
)

cc_library(
    name = "utf8",
    srcs = ["utf8.cc"],
    hdrs = ["utf8.h"],
    deps = [
        "//base:byte_block",
        "//tools/vendor:rapidjson",
    ],
)
