"""python -m mlperf_logging.repo_checker"""

import argparse
import logging

from mlcomply._stand_in.tools import _command_line as cli
from mlcomply._stand_in.tools._messages import log_findings, open_log


def check(given: argparse.Namespace) -> int:
    report = cli.ask("audit", given.folder, part="repository", format="json")
    open_log(given.log_output)
    logging.info("Running repository checks.")
    # In an audit these are advice. Here they are the verdict.
    log_findings([each | {"severity": "error"} for each in report["findings"]])
    logging.info("ALL CHECKS PASSED." if report["verdict"] == "pass" else "CHECKS FAILED.")
    return 0  # Whatever the verdict, as officially.


if __name__ == "__main__":
    parser = cli.parser_of("repo_checker", positional="folder")
    cli.add_log_output(parser)
    cli.run(parser, check)
