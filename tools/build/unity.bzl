"""Unity builds: a target's sources are compiled as one file, so that the headers are read once and not for each.

So two sources of one target cannot define the same name, even in unnamed namespaces. With
--define=unity=off, as in --config=fuzz, each source is compiled alone.
"""

load("@rules_cc//cc:defs.bzl", plain_cc_library = "cc_library")

def unity_srcs(name, srcs):
    """Declares NAME_unity.cc, and returns the `srcs` for the target NAME.

    Args:
      name: The target's name.
      srcs: Its sources. Headers and labels stay as they are.

    Returns:
      `srcs` with its .cc files joined.
    """
    joined = [src for src in srcs if src.endswith(".cc")]
    if len(joined) < 2:
        return srcs
    native.genrule(
        name = name + "_unity",
        srcs = joined,
        outs = [name + "_unity.cc"],
        cmd = """awk 'FNR == 1 { print "#line 1 \\"" FILENAME "\\"" } 1' $(SRCS) > $@""",
    )
    return [src for src in srcs if src not in joined] + select({
        Label("//tools/build:unity_off"): joined,
        "//conditions:default": [name + "_unity.cc"],
    })

def cc_library(name, srcs = [], unity = True, **kwargs):
    plain_cc_library(name = name, srcs = unity_srcs(name, srcs) if unity else srcs, **kwargs)
