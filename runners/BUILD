load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

package(default_visibility = [
    "//runners:__subpackages__",
    "//tests:__subpackages__",
])

cc_binary(
    name = "mlcomply-run",
    srcs = ["cli/main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":train",
        "//tools/vendor:cli11",
    ],
)

cc_library(
    name = "train",
    srcs = [
        "progress.cc",
        "recipes.cc",
        "run_records.cc",
        "run_records.h",
        "train.cc",
    ],
    hdrs = [
        "progress.h",
        "recipes.h",
        "train.h",
        "train_options.h",
    ],
    deps = [
        ":arithmetic",
        ":backend",
        ":data",
        "//logger",
        "//models:resnet",
        "//runners/cpu",
        "//tools/vendor:fmt",
    ],
)

cc_library(
    name = "backend",
    srcs = ["backend.cc"],
    hdrs = [
        "backend.h",
        "plan.h",
    ],
    deps = [
        ":arithmetic",
        "//logger",
        "//models:graph",
    ],
)

cc_library(
    name = "data",
    srcs = glob(["data/*.cc"]),
    hdrs = glob(["data/*.h"]),
    deps = [
        ":arithmetic",
        "//logger",
        "//tools/vendor:fmt",
        "//tools/vendor:zlib",
    ],
)

# Written once for every device.
cc_library(
    name = "arithmetic",
    hdrs = glob(["arithmetic/*.h"]),
    deps = ["//logger:host_device"],
)
