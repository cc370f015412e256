"""Repositories written on the spot, so that Bazel downloads none of its own."""

def _forwarders(names):
    return "".join(["def {0}(**kwargs):\n    native.{0}(**kwargs)\n".format(name) for name in names])

def _written_repository_impl(context):
    for path, text in context.attr.files.items():
        context.file(path, text)

_written_repository = repository_rule(
    implementation = _written_repository_impl,
    attrs = {"files": attr.string_dict()},
)

# buildifier: disable=unnamed-macro
def offline_repositories():
    """Declares the repositories that Bazel's built-in tools load and would otherwise fetch."""
    cc_rules = ["cc_binary", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite"]
    _written_repository(name = "rules_cc", files = {
        "cc/BUILD": "",
        "cc/common/BUILD": "",
        "cc/common/builtin.bzl": "BUILTIN_CC_INFO = CcInfo\n",
        "cc/common/cc_info.bzl": "load(':builtin.bzl', 'BUILTIN_CC_INFO')\nCcInfo = BUILTIN_CC_INFO\n",
        "cc/defs.bzl": _forwarders(cc_rules),
    })
    _written_repository(
        name = "rules_python",
        files = {"python/BUILD": "", "python/defs.bzl": _forwarders(["py_binary", "py_library", "py_test"])},
    )
    _written_repository(
        name = "bazel_skylib",
        files = {"BUILD": "", "bzl_library.bzl": "def bzl_library(**kwargs):\n    pass\n"},
    )
    _written_repository(
        name = "rules_license",
        files = {"rules/BUILD": "", "rules/license.bzl": "def license(**kwargs):\n    pass\n"},
    )
    _written_repository(name = "remote_coverage_tools", files = {"BUILD": "".join([
        "filegroup(name = '{}', visibility = ['//visibility:public'])\n".format(name)
        for name in ["coverage_report_generator", "lcov_merger"]
    ])})

def _optional_headers_impl(context):
    root = context.getenv(context.attr.variable)
    if root:
        context.symlink(root + "/" + context.attr.folder, "include/" + context.attr.folder)
    context.file("BUILD", """
cc_library(
    name = "headers",
    hdrs = glob(["include/**"], allow_empty = True),
    includes = ["include"],
    visibility = ["//visibility:public"],
)
""")

optional_headers = repository_rule(
    implementation = _optional_headers_impl,
    doc = "The header library in $variable/folder, or an empty library where the variable is not set.",
    attrs = {"folder": attr.string(), "variable": attr.string()},
)
