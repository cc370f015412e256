#!/usr/bin/env bash
# Prints the C++ that defines EmbeddedRuleFiles() for the files given.
set -euo pipefail
echo '#include "compliance/rules/embedded_files.h"'
echo 'std::span<const mlcomply::compliance::EmbeddedFile> mlcomply::compliance::EmbeddedRuleFiles() {'
echo 'static constexpr EmbeddedFile kFiles[] = {'
for file; do
  printf '{"%s", R"embedded(%s\n)embedded"},\n' "${file##*/}" "$(<"$file")"
done
echo '};'
echo 'return kFiles;'
echo '}'
