"""Compiles a .cu file for the GPUs from Turing to Blackwell, with PTX for later ones."""

load("@cuda//:defs.bzl", "NVCC")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")

def _cuda_object_impl(context):
    output = context.actions.declare_file(context.label.name + ".pic.o")
    report = context.actions.declare_file(context.label.name + ".ptxas.txt")
    context.actions.run_shell(
        command = '"${@:2}" 2>"$1" || { grep -v "^ptxas info" "$1" >&2; exit 1; }',
        arguments = [
            report.path,
            NVCC,
            "-std=c++20",
            "-O3",
            "-lineinfo",
            "-Xptxas=--verbose",
            "-Werror=all-warnings",
            "-Xcompiler=-fPIC,-Wall,-Wextra,-Werror",
            "-gencode=arch=compute_75,code=sm_75",
            "-gencode=arch=compute_80,code=sm_80",
            # No kernel needs a feature after Hopper's, so one pass of the slow front end serves all of these.
            "-gencode=arch=compute_90,code=[sm_90,sm_100,sm_120,compute_90]",
            "-I" + (context.label.workspace_root or "."),
            "-c",
            context.file.src.path,
            "-o",
            output.path,
        ],
        inputs = depset([context.file.src], transitive = [dep[CcInfo].compilation_context.headers for dep in context.attr.deps]),
        outputs = [output, report],
        mnemonic = "Nvcc",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([output])), OutputGroupInfo(ptxas_report = depset([report]))]

cuda_object = rule(
    implementation = _cuda_object_impl,
    doc = "An object file for the srcs of a cc_library. The output group ptxas_report has each kernel's resources.",
    attrs = {"deps": attr.label_list(providers = [CcInfo]), "src": attr.label(allow_single_file = [".cu"])},
)
