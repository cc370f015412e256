"""The same tests twice: on a GPU, where there is one, and on a simulator that runs on the CPU."""

load("@cuda//:defs.bzl", "NEEDS_CUDNN")
load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tests/support:defs.bzl", "boost_test")
load("//tools/build:nvcc.bzl", "cuda_object")
load("//tools/build:unity.bzl", "cc_library")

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
        "operators_test.cc",
        "probes_test.cc",
    ],
    hdrs = ["comparison.h"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    deps = [
        ":operators",
        ":test_kernels",
        "//bindings/c:device",
        "//runners/backends/cuda:host_side",
        "//runners/train",
        "//runners/train:diverge",
        "//tests/logger:recording",
        "//tests/runners:shared_checks",
    ],
    alwayslink = True,
)

cc_library(
    name = "operators",
    testonly = True,
    srcs = glob(
        ["operators/*"],
        exclude = ["operators/operators.h"],
    ),
    hdrs = ["operators/operators.h"],
    copts = ["-O1"],
    deps = ["//runners/backends/cuda:host_side"],
)

# No test rule, because Bazel would report a run without a GPU as passed. tools/test runs it.
cc_binary(
    name = "gpu_test",
    testonly = True,
    srcs = [
        "real_gpu_test.cc",
        ":test_kernels_on_gpu",
    ],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    deps = [
        ":cases",
        "//runners/backends/cuda",
    ],
)

cc_library(
    name = "tool",
    testonly = True,
    srcs = ["gpu_tool.cc"],
    deps = [
        ":operators",
        "//runners/train",
    ],
    alwayslink = True,
)

cc_binary(
    name = "gpu_tool",
    testonly = True,
    deps = [
        ":tool",
        "//runners/backends/cuda",
    ],
)

cc_library(
    name = "simulator",
    testonly = True,
    srcs = glob(
        ["simulator/*"],
        exclude = ["simulator/simulator.h"],
    ),
    hdrs = ["simulator/simulator.h"],
    target_compatible_with = NEEDS_CUDNN,
    # unreached.cc defines functions without the signatures of their headers.
    unity = False,
    deps = [
        ":test_kernels",
        "//runners/backends/cuda:host_side",
    ],
    alwayslink = True,
)

boost_test(
    name = "simulated_gpu_test",
    size = "medium",
    srcs = [
        "autotuner_test.cc",
        "c_devices_test.cc",
        "planted_faults_test.cc",
        "simulated_gpu_test.cc",
    ],
    tags = ["cpu:2"],
    deps = [
        ":cases",
        ":simulator",
        "//tools/vendor:dlpack",
    ],
)

# The bundle's other programs on the simulator, for `tools/gpu-check --rehearse`.
[
    cc_binary(
        name = "simulated_" + name,
        testonly = True,
        deps = [
            main,
            ":simulator",
        ],
    )
    for name, main in {
        "gpu_tool": ":tool",
        "mlcomply-run": "//runners/cli",
        "training_benchmark": "//tests/benchmarks:training",
    }.items()
]

cuda_object(
    name = "spilling_kernel",
    src = "spilling_kernel.cu",
    target_compatible_with = NEEDS_CUDNN,
)

filegroup(
    name = "ptxas_reports",
    srcs = [
        ":spilling_kernel",
        "//logger/cuda:kernels",
        "//runners/backends/cuda:kernels",
    ],
    output_group = "ptxas_report",
)

boost_test(
    name = "spills_test",
    srcs = ["spills_test.cc"],
    data = [":ptxas_reports"],
    deps = [],
)
