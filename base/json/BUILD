load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "json",
    srcs = [
        "value.cc",
        "writer.cc",
    ],
    hdrs = [
        "value.h",
        "writer.h",
    ],
    visibility = ["//:__subpackages__"],
    deps = [
        "//base/text:utf8",
        "//tools/vendor:fmt",
    ],
    alwayslink = True,
)

cc_library(
    name = "reader",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "value.cc",
            "writer.cc",
        ],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = [
            "value.h",
            "writer.h",
        ],
    ),
    visibility = ["//:__subpackages__"],
    deps = [
        ":json",
        "//base:byte_block",
        "//base/text:utf8",
        "//tools/vendor:rapidjson",
    ],
)
