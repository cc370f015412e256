"""Builds libxlsxwriter from its source.

The distributions have it only as a shared library that loads OpenSSL's, which a package cannot bring into a host program.
"""

_BUILD = """
cc_library(
    name = "xlsxwriter",
    srcs = glob(["src/*.c", "include/xlsxwriter/**/*.h", "third_party/minizip/*.h", "third_party/dtoa/*.h"]) + [
        "third_party/dtoa/emyg_dtoa.c",
        "third_party/minizip/ioapi.c",
        "third_party/minizip/zip.c",
    ],
    hdrs = ["include/xlsxwriter.h"],
    copts = ["-w", "-O0", "-U_FORTIFY_SOURCE", "-fno-sanitize=all"],
    includes = ["include"],
    linkopts = ["-lz"],
    # With the first, numbers are written in full and whatever the locale.
    local_defines = ["USE_DTOA_LIBRARY", "USE_FMEMOPEN", "USE_NO_MD5", "USE_STANDARD_TMPFILE", "NOCRYPT", "NOUNCRYPT"],
    visibility = ["//visibility:public"],
)

exports_files(["License.txt"])
"""

def _xlsxwriter_impl(context):
    context.download_and_extract(
        url = [
            "http://deb.debian.org/debian/pool/main/libx/libxlsxwriter/libxlsxwriter_1.2.1.orig.tar.gz",
            "http://archive.debian.org/debian/pool/main/libx/libxlsxwriter/libxlsxwriter_1.2.1.orig.tar.gz",
        ],
        sha256 = "5a365b3bf250bbd0e304b82076b2acc3c58d65ef67b5aa39d6d66e3098fb6b3c",
        stripPrefix = "jmcnamara-libxlsxwriter-ad6ea1e",
    )
    context.file("BUILD.bazel", _BUILD)

xlsxwriter = repository_rule(
    implementation = _xlsxwriter_impl,
    doc = "The library that writes workbooks. Without a network, put its archive into the folder of --distdir.",
)
