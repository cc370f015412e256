load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "cpu",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["cpu_backend.h"],
    ),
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
