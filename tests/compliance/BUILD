load("//tests/support:defs.bzl", "boost_test")

boost_test(
    name = "compliance_test",
    size = "medium",
    srcs = glob([
        "*_test.cc",
        "*.h",
    ]),
    data = [
        "findings.golden",
        "submission.golden",
        "//:docs",
        "//compliance:rule_files",
    ],
    deps = [
        "//compliance:audit",
        "//compliance:checker",
        "//compliance:live",
        "//compliance:python",
        "//compliance:reader",
        "//compliance:report",
        "//compliance:rules",
        "//compliance:score",
        "//compliance:summary",
        "//logger",
        "//logger:line_format",
        "//logger:tags",
    ],
)
