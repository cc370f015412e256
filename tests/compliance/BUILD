"""The folders mirror compliance/. Their C++ tests make one program, since each program takes long to compile."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tests/support:defs.bzl", "boost_test")

package(default_visibility = ["//tests:__subpackages__"])

exports_files(["generated_runs.py"])

cc_library(
    name = "samples",
    testonly = True,
    hdrs = glob(["*.h"]),
    deps = [
        "//compliance:audit",
        "//compliance:checker",
        "//logger:line_format",
        "//tests/support",
    ],
)

boost_test(
    name = "compliance_test",
    size = "medium",
    srcs = glob(["**/*_test.cc"]),
    data = glob(["findings/*.golden"]) + ["//compliance/training/data:rule_files"],
    deps = [
        ":samples",
        "//compliance:live",
        "//compliance:report",
        "//compliance:score",
        "//compliance:summary",
        "//compliance/official_config/python",
        "//compliance/reader",
        "//compliance/rules",
        "//compliance/submission",
        "//logger",
        "//logger:tags",
    ],
)

# What a test reads besides the program.
_DATA = {
    "findings/explain_test.py": [
        "//:docs",
        "//compliance/findings:page_files",
        "//tests/compliance/inference:made_up_inference.py",
    ],
    "commands/suites_test.py": ["//tests/compliance/inference:made_up_inference.py"],
    "training/plan_test.py": ["//compliance/training/data:point_files"],
}

# The build has no rules_shell.
# buildifier: disable=native-sh-test
[sh_test(
    name = path.removesuffix(".py").replace("/", "_"),
    size = "medium",
    srcs = [path],
    data = [
        "generated_runs.py",
        "//compliance:mlcomply",
    ] + _DATA.get(path, []),
    env = {
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONPATH": package_name(),
    },
) for path in glob([
    "cli/*_test.py",
    "commands/*_test.py",
    "findings/*_test.py",
    "render/*_test.py",
    "rules/*_test.py",
    "submission/*_test.py",
    "training/*_test.py",
])]
