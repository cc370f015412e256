load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tests/support:defs.bzl", "boost_test")

genrule(
    name = "readme_source",
    srcs = ["//:README.md"],
    outs = ["readme_program.cc"],
    cmd = "sed -n '/^```cpp$$/,/^```$$/{/^```/!p}' $< > $@",
)

cc_binary(
    name = "readme_program",
    srcs = [":readme_source"],
    deps = ["//logger"],
)

boost_test(
    name = "programs_test",
    size = "medium",
    srcs = ["programs_test.cc"],
    data = [
        ":readme_program",
        "//compliance:mlcomply",
        "//runners:mlcomply-run",
    ],
    tags = ["cpu:2"],
    deps = [],
)
