# The page of --report in Chromium.
# shellcheck shell=bash
if ! is_debian; then
  skip "the report in Chromium, which Ubuntu has only as a snap"
  return
fi
need_packages "${BUILD_PACKAGES[@]}" chromium
build //compliance:mlcomply //runners:mlcomply-run
step "the report in Chromium" tests/tools/report_test.sh
