"""Finds the CUDA toolkit, and compiles .cu files with it."""

_BUILD = """
package(default_visibility = ["//visibility:public"])

cc_library(
    name = "headers",
    hdrs = glob(["include/**"], allow_empty = True),
    includes = ["include"],
    target_compatible_with = {compatible},
)

cc_library(
    name = "runtime",
    linkopts = ["-L{libraries}", "-lcudart_static", "-ldl", "-lrt", "-pthread"],
    deps = [":headers"],
)

cc_library(
    name = "cudnn_and_cublas",
    linkopts = ["-L{libraries}", "-Wl,-rpath,{libraries}", "-lcudnn", "-lcublas"],
    deps = [":runtime"],
)

cc_library(
    name = "nccl",
    linkopts = ["-L{libraries}", "-lnccl"],
    deps = [":runtime"],
)
"""

def _cuda_toolkit_impl(context):
    home = context.getenv("CUDA_HOME", "/usr/local/cuda")
    found = home != "" and context.path(home + "/bin/nvcc").exists
    has = lambda header: found and any([context.path(root + "/include/" + header).exists for root in [home, "/usr"]])
    has_cudnn = has("cudnn.h")
    if found:
        # Only the top level: the folders below it are many, and only nvcc reads them.
        for entry in context.path(home + "/include").readdir():
            if not entry.is_dir or entry.basename in ["crt", "nv"]:
                context.symlink(entry, "include/" + entry.basename)
    compatible = lambda present: repr([] if present else ["@platforms//:incompatible"])
    context.file("BUILD", _BUILD.format(compatible = compatible(found), libraries = home + "/lib64"))
    context.file("defs.bzl", "NVCC = {}\nHAS_CUDNN = {}\nHAS_NCCL = {}\nNEEDS_CUDNN = {}\n".format(
        repr(home + "/bin/nvcc"),
        has_cudnn,
        has("nccl.h"),
        compatible(has_cudnn),
    ))

cuda_toolkit = repository_rule(
    implementation = _cuda_toolkit_impl,
    doc = "The toolkit in $CUDA_HOME or /usr/local/cuda. Without one, the targets that need it are skipped.",
    local = True,
)
