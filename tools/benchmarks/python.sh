# A log call from Python, beside the official logger.
# shellcheck shell=bash
beside_loggers python
