load("@cuda//:defs.bzl", "DRIVER_STUB", "NEEDS_CUDNN")
load("//tests/support:defs.bzl", "boost_test")

genrule(
    name = "driver",
    srcs = ["make_driver.sh"],
    outs = ["libcuda.so.1"],
    cmd = "bash $< '{}' $@".format(DRIVER_STUB),
    target_compatible_with = NEEDS_CUDNN,
)

boost_test(
    name = "plans_test",
    size = "large",
    srcs = ["plans_test.cc"],
    args = ["--log_level=message"],
    data = glob(["*.json"]) + [":driver"],
    env = {"LD_LIBRARY_PATH": package_name()},
    deps = [
        "//models:resnet",
        "//models:ssd",
        "//runners/backends/cuda",
        "//runners/bench",
        "//tests/runners:shared_checks",
    ],
)
