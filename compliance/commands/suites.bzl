"""Makes the one table that names the suites."""

load("@rules_cc//cc:defs.bzl", "cc_library")

def suite_table(name, suites):
    """Defines `AllSuites()` of suite_choice.h.

    Args:
      name: The library's name.
      suites: Folders of compliance/, each with a target NAME/suite that defines `NAME::TheSuite()`.
    """
    lines = ["#include <vector>", "namespace mlcomply::compliance {", "class Suite;"]
    lines += ["namespace %s { const Suite& TheSuite(); }" % suite for suite in suites]
    lines += [
        "std::vector<const Suite*> AllSuites() { return {%s}; }" % ", ".join(["&%s::TheSuite()" % suite for suite in suites]),
        "}",
    ]
    native.genrule(
        name = name + "_source",
        outs = [name + "_table.cc"],
        cmd = "printf '%%s\\n' %s > $@" % " ".join(["'%s'" % line for line in lines]),
    )
    cc_library(
        name = name,
        srcs = [name + "_source"],
        deps = ["//compliance/%s/suite" % suite for suite in suites],
    )
