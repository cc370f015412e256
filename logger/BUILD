load("//tools/build:unity.bzl", "cc_library")

# Everything that a training loop needs. What is linked whole is so for the sake of libmlcomply.so.
cc_library(
    name = "logger",
    srcs = [
        "argument.cc",
        "core/fast_path.h",
        "core/installed.cc",
        "core/logger.cc",
        "core/thread_queue.h",
        "core/tick_clock.cc",
        "core/tick_clock.h",
        "core/writer.cc",
        "core/writer.h",
        "deferred/host_ring.h",
        "deferred/probe.cc",
        "dynamic.cc",
        "helpers.cc",
        "log.cc",
        "scoped_logger.cc",
        "tags/v05_shapes.cc",
        "tags/v05_shapes.h",
    ],
    hdrs = [
        "argument.h",
        "close_report.h",
        "core/installed.h",
        "core/logger.h",
        "deferred/probe.h",
        "deferred/source.h",
        "dynamic.h",
        "helpers.h",
        "log.h",
        "scoped_logger.h",
    ],
    linkopts = ["-pthread"],
    visibility = ["//visibility:public"],
    deps = [
        ":event",
        ":job_channel",
        ":line_format",
        ":process",
        ":rank",
        ":ring_protocol",
        ":sink",
        ":sinks",
        ":tags",
        "//base:status",
        "//base/files:output",
        "//base/json",
        "//tools/vendor:fmt",
    ],
    alwayslink = True,
)

cc_library(
    name = "event",
    srcs = [
        "ruleset.cc",
    ],
    hdrs = [
        "event.h",
        "ruleset.h",
        "version.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//base:status",
        "//base/json",
        "//base/text",
        "//tools/vendor:fmt",
    ],
    alwayslink = True,
)

cc_library(
    name = "tags",
    srcs = [
        "tags/registry.cc",
        "tags/v05_tag_sets.cc",
        "tags/v05_tag_sets.h",
    ],
    hdrs = [
        "tags/loadgen_tags.h",
        "tags/registry.h",
        "tags/tag.h",
        "tags/tags.h",
    ],
    textual_hdrs = [
        "tags/builtin_tags.def",
        "tags/loadgen_tags.def",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":event",
        ":process",
        "//base:status",
        "//base/text",
        "//tools/vendor:fmt",
    ],
    alwayslink = True,
)

cc_library(
    name = "line_format",
    srcs = ["format/line_format.cc"],
    hdrs = ["format/line_format.h"],
    visibility = ["//tools/build:logger_users"],
    deps = [
        ":event",
        "//base:status",
        "//base/json",
        "//tools/vendor:fmt",
    ],
)

cc_library(
    name = "sinks",
    srcs = [
        "sinks/line_buffer.cc",
        "sinks/log_file.cc",
        "sinks/page_layout.cc",
        "sinks/text_sinks.cc",
    ],
    hdrs = [
        "sinks/descriptor_sink.h",
        "sinks/line_buffer.h",
        "sinks/log_file.h",
        "sinks/page_layout.h",
        "sinks/recording_sink.h",
        "sinks/text_sinks.h",
    ],
    local_defines = ["BOOST_LOG_DYN_LINK"],
    visibility = ["//visibility:public"],
    deps = [
        ":sink",
        "//base:status",
        "//base/files:output",
        "//tools/vendor:boost_log",
        "//tools/vendor:fmt",
    ],
    alwayslink = True,
)

cc_library(
    name = "ring_protocol",
    hdrs = [
        "deferred/ring_protocol.h",
        "deferred/shared_word.h",
    ],
    visibility = ["//tools/build:logger_users"],
    deps = ["//base:host_device"],
)

# For those who implement one.
cc_library(
    name = "sink",
    hdrs = [
        "sinks/sink.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":event",
        "//base:status",
    ],
)

cc_library(
    name = "process",
    srcs = ["process.cc"],
    hdrs = ["process.h"],
    linkopts = ["-pthread"],
    visibility = ["//tools/build:logger_users"],
)

cc_library(
    name = "rank",
    srcs = ["rank.cc"],
    hdrs = ["rank.h"],
    visibility = ["//tools/build:logger_users"],
    deps = ["//base/text"],
    alwayslink = True,
)

cc_library(
    name = "job_channel",
    srcs = ["job_channel.cc"],
    hdrs = ["job_channel.h"],
    visibility = ["//tools/build:logger_users"],
    deps = [
        "//base/files:output",
        "//base/json",
    ],
)

# The manual shows these labels.
[alias(
    name = name,
    actual = "//probes/" + name,
    visibility = ["//visibility:public"],
) for name in [
    "dump",
    "summary",
]]
