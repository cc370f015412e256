"""The same tests twice: on a GPU, where there is one, and on a simulator that runs on the CPU."""

load("@cuda//:defs.bzl", "NEEDS_CUDNN")
load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tests/support:defs.bzl", "boost_test")
load("//tools/build:nvcc.bzl", "cuda_object")

cc_library(
    name = "test_kernels",
    hdrs = ["test_kernels.h"],
    deps = ["//logger/cuda:host_side"],
)

cuda_object(
    name = "test_kernels_on_gpu",
    src = "test_kernels.cu",
    deps = [":test_kernels"],
)

cc_library(
    name = "cases",
    testonly = True,
    srcs = [
        "backend_test.cc",
        "deferred_test.cc",
        "probes_test.cc",
    ],
    hdrs = ["comparison.h"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    deps = [
        ":test_kernels",
        "//bindings/c:device",
        "//runners:diverge",
        "//runners:train",
        "//runners/cuda:host_side",
        "//tests/logger:recording",
        "//tests/runners:shared_checks",
    ],
    alwayslink = True,
)

boost_test(
    name = "gpu_test",
    size = "medium",
    srcs = [
        "real_gpu_test.cc",
        ":test_kernels_on_gpu",
    ],
    tags = ["cpu:2"],
    deps = [
        ":cases",
        "//runners/cuda",
    ],
)

cc_library(
    name = "simulator",
    testonly = True,
    srcs = glob(["simulator/*.cc"]),
    hdrs = ["simulator/simulator.h"],
    target_compatible_with = NEEDS_CUDNN,
    deps = [
        ":test_kernels",
        "//runners/cuda:host_side",
    ],
    alwayslink = True,
)

boost_test(
    name = "simulated_gpu_test",
    size = "medium",
    srcs = ["simulated_gpu_test.cc"],
    tags = ["cpu:2"],
    deps = [
        ":cases",
        ":simulator",
    ],
)
