load("//tests/support:defs.bzl", "boost_test")

boost_test(
    name = "resnet_test",
    srcs = ["resnet_test.cc"],
    deps = [
        "//logger",
        "//models:resnet",
    ],
)
