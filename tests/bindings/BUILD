load("//tests/support:defs.bzl", "boost_test")

boost_test(
    name = "c_test",
    srcs = ["c_test.cc"],
    deps = ["//bindings/c"],
)
