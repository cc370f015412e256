load("//tests/support:defs.bzl", "boost_test")

boost_test(
    name = "runners_test",
    size = "medium",
    srcs = glob([
        "*_test.cc",
        "*.h",
    ]),
    tags = ["cpu:2"],
    deps = [
        "//compliance:checker",
        "//logger",
        "//models:resnet",
        "//runners:arithmetic",
        "//runners:data",
        "//runners:train",
        "//runners/cpu",
        "//tests/support:reference_network",
        "//tools/vendor:zlib",
    ],
)
