load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools/build:linking.bzl", "BUNDLED_LIBRARIES")

package(default_visibility = [
    "//runners:__subpackages__",
    "//tests:__subpackages__",
])

cc_binary(
    name = "mlcomply-run",
    srcs = glob(["cli/*"]),
    linkopts = BUNDLED_LIBRARIES,
    visibility = ["//visibility:public"],
    deps = [
        ":bench",
        ":submission",
        ":train",
        "//compliance:shell",
        "//runners/cpu",
        "//runners/cuda",
        "//tools/vendor:cli11",
    ],
)

cc_library(
    name = "train",
    srcs = [
        "machine.cc",
        "progress.cc",
        "recipes.cc",
        "run_records.cc",
        "run_records.h",
        "train.cc",
    ],
    hdrs = [
        "device_choice.h",
        "machine.h",
        "progress.h",
        "recipes.h",
        "train.h",
        "train_options.h",
    ],
    deps = [
        ":arithmetic",
        ":backend",
        ":data",
        "//compliance:live",
        "//logger",
        "//models:resnet",
        "//runners/cpu",
        "//runners/cuda:interface",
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

cc_library(
    name = "network",
    srcs = ["network/lowering.cc"],
    hdrs = glob(["network/*.h"]),
    deps = [
        ":backend",
        "//models:graph",
    ],
)

cc_library(
    name = "convolution_job",
    hdrs = [
        "bench/convolution_job.h",
        "convolution_shape.h",
    ],
)

cc_library(
    name = "bench",
    srcs = glob(["bench/*.cc"]),
    hdrs = glob(
        ["bench/*.h"],
        exclude = ["bench/convolution_job.h"],
    ),
    deps = [
        ":arithmetic",
        ":convolution_job",
        "//logger:event",
        "//tools/vendor:fmt",
        "//tools/vendor:yaml_cpp",
    ],
)

# Written once for every device.
cc_library(
    name = "arithmetic",
    hdrs = glob(["arithmetic/*.h"]),
    deps = ["//logger:host_device"],
)

cc_library(
    name = "submission",
    srcs = ["submission.cc"],
    hdrs = ["submission.h"],
    deps = [
        ":train",
        "//compliance:audit",
        "//logger",
        "//tools/vendor:fmt",
    ],
)
