load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/build:unity.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

# The C interface, without and with mlcomply_log_device.
cc_library(
    name = "c",
    srcs = ["no_device.cc"],
    deps = [":host"],
    alwayslink = True,
)

cc_library(
    name = "cuda",
    deps = [
        ":device",
        "//logger/cuda",
    ],
)

cc_library(
    name = "device",
    srcs = [
        "cuda/device.cc",
        "cuda/scoped_device.h",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":host",
        "//logger/cuda:host_side",
        "//probes/cuda",
    ],
    alwayslink = True,
)

cc_library(
    name = "host",
    srcs = [
        "boundary.cc",
        "flags.h",
        "guard.cc",
        "probes.cc",
        "python.cc",
        "records.cc",
        "verdicts.cc",
    ],
    hdrs = [
        "boundary.h",
        "mlcomply.h",
        "python.h",
    ],
    includes = ["."],
    visibility = ["//visibility:private"],
    deps = [
        "//base/files",
        "//base/json:reader",
        "//base/text",
        "//compliance/commands",
        "//compliance/live",
        "//compliance/render",
        "//compliance/render/training",
        "//compliance/suite",
        "//compliance/training/log",
        "//logger",
        "//logger:event",
        "//logger:rank",
        "//logger:tags",
        "//probes/diff",
        "//probes/dump",
        "//probes/summary",
        "//probes/tensor",
        "//tools/vendor:dlpack",
    ],
    alwayslink = True,
)

# Each holds the C and the C++ interface, so a process has one logger whichever it calls.
[cc_binary(
    name = name,
    additional_linker_inputs = ["exports.lds"],
    linkopts = [
        "-Wl,-soname," + name + ".1",
        "-Wl,--version-script=$(location exports.lds)",
        "-Wl,-rpath,$$ORIGIN/mlcomply",
        # The writer's exit and fork handlers must outlive a dlclose.
        "-Wl,-z,nodelete,-z,defs",
    ],
    linkshared = True,
    deps = [dep],
) for name, dep in [
    ("libmlcomply.so", ":c"),
    ("libmlcomply_cuda.so", ":cuda"),
]]
