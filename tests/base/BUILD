load("//tests/support:defs.bzl", "boost_test")

boost_test(
    name = "base_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//base:parallel",
        "//base/files",
        "//base/files:output",
        "//base/hash",
        "//base/json:reader",
        "//base/text",
        "//base/text:pattern",
        "//base/text:utf8",
    ],
)
