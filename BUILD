exports_files([
    "LICENSE",
    "README.md",
])

filegroup(
    name = "docs",
    srcs = glob(["docs/*.md"]),
    visibility = ["//tests:__subpackages__"],
)
