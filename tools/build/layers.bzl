"""Fails the build where an include skips a dependency or reaches up a layer. GCC has no layering_check."""

_NEUTRAL = ["base/", "logger/", "compliance/findings/", "compliance/reader/", "compliance/rules/"]

_SHARED = _NEUTRAL + ["compliance/suite/", "compliance/submission/"]

_ABOVE_SUITES = _SHARED + ["compliance/render/", "compliance/live/cluster/", "compliance/live/judge/", "compliance/live/launch/"]

# What the code below each folder may include. The longest folder that fits counts.
_MAY_INCLUDE = {
    "base/": ["base/"],
    "bindings/": ["base/", "logger/", "probes/", "compliance/", "bindings/"],
    "compliance/": ["base/", "logger/", "compliance/"],
    "compliance/commands/": _ABOVE_SUITES + ["compliance/commands/"],
    "compliance/inference/": _SHARED + ["compliance/inference/"],
    "compliance/live/cluster/": _ABOVE_SUITES,
    "compliance/live/judge/": _ABOVE_SUITES,
    "compliance/live/launch/": _ABOVE_SUITES,
    "compliance/render/": _SHARED + ["compliance/render/"],
    "compliance/render/training/": _SHARED + ["compliance/render/", "compliance/training/"],
    "compliance/submission/": _SHARED,
    "compliance/suite/": _SHARED,
    "compliance/training/": _SHARED + ["compliance/engine/", "compliance/official_config/", "compliance/training/"],
    "compliance/cli/": _ABOVE_SUITES + ["probes/", "compliance/cli/", "compliance/commands/"],
    "compliance/engine/": _NEUTRAL + ["compliance/engine/"],
    "compliance/findings/": ["base/", "logger/", "compliance/findings/"],
    "compliance/reader/": ["base/", "logger/", "compliance/findings/", "compliance/reader/"],
    "compliance/rules/": _NEUTRAL,
    "logger/": ["base/", "logger/"],
    "models/": ["base/", "logger/", "models/"],
    "probes/": ["base/", "logger/", "probes/"],
    "runners/": ["base/", "logger/", "probes/", "compliance/", "models/", "runners/"],
}

_HeadersInfo = provider("The headers that a target offers itself.", fields = ["paths"])

_CHECK = """
BEGIN { split(declared, list, " "); for (i in list) is_declared[list[i]] = 1; split(folders, allowed, " ") }
FNR == 1 { file = FILENAME; skipped = 0 }
/^#line 1 "/ { split($0, parts, "\\""); file = parts[2]; skipped = FNR }
/^#include "/ {
  split($0, parts, "\\"")
  in_layer = 0
  for (i in allowed) if (index(parts[2], allowed[i]) == 1) in_layer = 1
  if (!in_layer) fault = "is not in this layer or one below; see tools/build/layers.bzl"
  else if (!(parts[2] in is_declared)) fault = "is in no direct dependency of " target "; add its target to deps"
  else next
  printf "%s:%d: %s %s\\n", file, FNR - skipped, parts[2], fault > "/dev/stderr"
  failed = 1
}
END { if (failed) exit 1; printf "" > stamp }
"""

def _sources(context, *attributes):
    return [file for name in attributes for file in getattr(context.rule.files, name, []) if file.is_source or file.path.endswith("_unity.cc")]

def _check_layers_impl(target, context):
    own = _sources(context, "srcs", "hdrs", "textual_hdrs")
    deps = getattr(context.rule.attr, "deps", [])
    stamps = []
    fitting = [folder for folder in _MAY_INCLUDE if (target.label.package + "/").startswith(folder)]
    if own and fitting and context.rule.kind.startswith("cc_") and not target.label.workspace_name:
        declared = [file.path for file in own] + [path for dep in deps if _HeadersInfo in dep for path in dep[_HeadersInfo].paths]
        stamps.append(context.actions.declare_file(target.label.name + ".layers"))
        variables = {
            "declared": " ".join(declared),
            "folders": " ".join(_MAY_INCLUDE[max(fitting)]),
            "stamp": stamps[0].path,
            "target": str(target.label).lstrip("@"),
        }
        context.actions.run_shell(
            command = 'awk "$@"',
            arguments = [word for pair in variables.items() for word in ("-v", "=".join(pair))] + [_CHECK] + [file.path for file in own],
            inputs = own,
            outputs = stamps,
            mnemonic = "CheckLayers",
            use_default_shell_env = True,
        )
    below = [dep[OutputGroupInfo].layers for dep in deps if _HeadersInfo in dep]
    return [
        _HeadersInfo(paths = [file.path for file in _sources(context, "hdrs", "textual_hdrs")]),
        OutputGroupInfo(layers = depset(stamps, transitive = below)),
    ]

check_layers = aspect(implementation = _check_layers_impl, attr_aspects = ["deps"])
