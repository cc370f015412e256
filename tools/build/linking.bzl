"""What the installed programs and libraries are linked with."""

# The packages bring Boost.Log, fmt and yaml-cpp along, in lib/mlcomply.
BUNDLED_LIBRARIES = ["-Wl,-rpath,$$ORIGIN/../lib/mlcomply"]
