load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "cpu",
    srcs = [
        "arena.cc",
        "arena.h",
        "batch_norm.cc",
        "convolution.cc",
        "cpu_backend.cc",
        "elementwise.cc",
        "kernels.cc",
        "kernels.h",
        "layer.cc",
        "layer.h",
        "onednn_job.cc",
        "pooling.cc",
        "workspace.cc",
        "workspace.h",
    ],
    hdrs = ["cpu_backend.h"],
    copts = [
        "-fopenmp",
        # Lets the compiler turn the ReLU's comparison into a vector blend.
        "-fno-trapping-math",
    ],
    visibility = [
        "//runners:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//logger",
        "//models:graph",
        "//runners:arithmetic",
        "//runners:backend",
        "//runners:convolution_job",
        "//runners:network",
        "//tools/vendor:onednn",
    ],
)
