load("//tests/support:defs.bzl", "boost_test")

exports_files(
    ["made_up_inference.py"],
    visibility = ["//tests:__subpackages__"],
)

# The build downloads nothing, so it has no rules_shell.
# buildifier: disable=native-sh-test
[sh_test(
    name = name,
    size = "medium",
    srcs = [name + ".py"],
    data = [
        "made_up_inference.py",
        "spoilt_runs.py",
        "support.py",
        "//compliance:mlcomply",
        "//compliance/inference:data/rounds.yaml",
    ],
    env = {"PYTHONDONTWRITEBYTECODE": "1"},
) for name in [
    "assemble_test",
    "audit_test",
    "log_test",
    "review_test",
]]

boost_test(
    name = "parsers_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//base/json:reader",
        "//compliance/inference",
        "//tools/vendor:fmt",
    ],
)
