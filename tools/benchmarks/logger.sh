# A log call from C++ and from Python, beside spdlog, quill and the official logger.
# shellcheck shell=bash
beside_loggers logger
