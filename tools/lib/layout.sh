# Lays out what Bazel has built, as an installation or as the Python package. Source it after setup.sh, in $ROOT.
# shellcheck shell=bash

# A build for another machine sets these anew.
BUILT=bazel-bin
TOOLS=
EMULATOR=()

SHARED_LIBRARIES=(libmlcomply.so)
if has_cuda; then SHARED_LIBRARIES+=(libmlcomply_cuda.so); fi
FULLEST_LIBRARY=${SHARED_LIBRARIES[-1]}

install_stripped() { install -D -s "--strip-program=${TOOLS}strip" "$BUILT/$1" "$2"; }

# Copies the licences of the Debian packages named after the folder $1.
install_licences() {
  local package
  for package in "${@:2}"; do
    if [[ -e /usr/share/doc/$package/copyright ]]; then
      install -D -m 644 "/usr/share/doc/$package/copyright" "$1/share/doc/mlcomply/$package.copyright"
    fi
  done
}

install_headers() {
  local header entries=(logger/{scoped_logger,helpers,dynamic,rank,version,deferred/probe,tags/registry,sinks/recording_sink}.h
    probes/{dump/operator_dump,summary/summary_writer,diff/diff}.h compliance/live/{live_check,follow}.h
    compliance/training/{log/checker,log/log_finder,score/scorer,audit/audit}.h compliance/render/{render,training/summary}.h)
  for header in $(g++ -std=c++20 -I. -MM -x c++ "${entries[@]}" | grep -oE '\b(base|logger|probes|compliance)/[^ ]+' | sort -u) \
    logger/cuda/{log_deferred,scalar_type}.h probes/cuda/on_stream.h; do
    install -D -m 644 "$header" "$1/include/mlcomply/$header"
  done

  install -m 644 bindings/c/mlcomply.h "$1/include"
}

# Copies the folder $2 of the folder $1 into $3.
copy_sources() {
  mkdir -p "$3"
  tar -c -C "$1" --exclude __pycache__ "$2" | tar -x -m --no-same-owner -C "$3"
}

install_common_parts() {
  install_stripped compliance/mlcomply "$1/bin/mlcomply"
  install_headers "$1"
  install -D -m 644 LICENSE "$1/share/doc/mlcomply/LICENSE"
  install_licences "$1" lib{cli11,dlpack,fmt,pcre2,protozero,ssl,yaml-cpp}-dev rapidjson-dev "${BOOST_PACKAGE/@/log}"
  install -m 644 "$BUILT/compliance/mlcomply.runfiles/xlsxwriter/License.txt" "$1/share/doc/mlcomply/libxlsxwriter.copyright"
  copy_sources . examples "$1/share/doc/mlcomply"
}

# Writes the folder $1/mlcomply, as the wheel holds it.
lay_out_python_package() {
  copy_sources bindings/python mlcomply "$1"
  install_common_parts "$1/mlcomply"
  install_stripped "bindings/c/$FULLEST_LIBRARY" "$1/mlcomply/lib/libmlcomply.so"
}

# The package for `mlcomply run`. Its program and its libraries are links to those of the prefix $1.
link_python_package() {
  local package=$1/lib/mlcomply/python/mlcomply
  rm -rf "$package"
  copy_sources bindings/python mlcomply "${package%/*}"
  mkdir -p "$package"/{bin,lib/mlcomply}
  ln -sr "$1/bin/mlcomply" "$package/bin/mlcomply"
  ln -sr "$1/lib/$FULLEST_LIBRARY.1" "$package/lib/libmlcomply.so"
  # The loader looks for the bundled libraries beside the link, not beside its target.
  find "$1/lib/mlcomply" -maxdepth 1 -name '*.so.*' -exec ln -sr -t "$package/lib/mlcomply" {} +
}

install_completions() {
  "${EMULATOR[@]}" "$1/bin/$2" completions bash | install -D -m 644 /dev/stdin "$1/share/bash-completion/completions/$2"
  "${EMULATOR[@]}" "$1/bin/$2" completions fish | install -D -m 644 /dev/stdin "$1/share/fish/vendor_completions.d/$2.fish"
}

# Writes everything but mlcomply-run into the prefix $1.
lay_out_prefix() {
  local name template
  install_common_parts "$1"
  install_completions "$1" mlcomply
  for name in "${SHARED_LIBRARIES[@]}"; do
    install_stripped "bindings/c/$name" "$1/lib/$name.1"
    ln -sf "$name.1" "$1/lib/$name"
  done
  link_python_package "$1"
  for template in cmake/mlcomply/mlcomply-config{,-version}.cmake pkgconfig/mlcomply.pc; do
    sed "s/@VERSION@/$VERSION/" "tools/package/${template##*/}" | install -D -m 644 /dev/stdin "$1/lib/$template"
  done
  install -m 644 ./*.md "$1/share/doc/mlcomply"
  copy_sources . docs "$1/share/doc/mlcomply"
}

install_runner() {
  install_stripped runners/mlcomply-run "$1/bin/mlcomply-run"
  install_completions "$1" mlcomply-run
}
