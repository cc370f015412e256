load("//tests/support:defs.bzl", "boost_test")

boost_test(
    name = "live_test",
    size = "medium",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//base/text",
        "//compliance/live",
        "//compliance/live/cluster",
        "//logger",
        "//tests/compliance:samples",
        "//tools/vendor:fmt",
    ],
)

# The build has no rules_shell.
# buildifier: disable=native-sh-test
[sh_test(
    name = name,
    size = "medium",
    srcs = [name + ".py"],
    data = [
        "made_up_jobs.py",
        "//compliance:mlcomply",
    ],
    env = {"PYTHONDONTWRITEBYTECODE": "1"},
) for name in [
    "run_test",
    "watch_test",
]]
