load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools/build:linking.bzl", "BUNDLED_LIBRARIES", "STATIC_RUNTIME")

cc_binary(
    name = "mlcomply",
    # The packages take it from the runfiles.
    data = ["@xlsxwriter//:License.txt"],
    linkopts = select({
        "//tools/build:static_runtime": STATIC_RUNTIME,
        "//conditions:default": BUNDLED_LIBRARIES,
    }),
    visibility = ["//visibility:public"],
    deps = ["//compliance/cli"],
)

# The labels for users.
[cc_library(
    name = name,
    visibility = ["//visibility:public"],
    deps = [library],
) for name, library in {
    "audit": "//compliance/training/audit",
    "checker": "//compliance/training/log",
    "diff": "//probes/diff",
    "live": "//compliance/live",
    "report": "//compliance/render",
    "score": "//compliance/training/score",
    "summary": "//compliance/render/training",
}.items()]
