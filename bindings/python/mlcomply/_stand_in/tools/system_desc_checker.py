"""python -m mlperf_logging.system_desc_checker"""

import argparse
import json
import logging
from pathlib import Path

from mlcomply._stand_in.tools import _command_line as cli
from mlcomply._stand_in.tools._messages import log_findings, open_log, printable


def check(given: argparse.Namespace) -> int:
    report = cli.ask("audit", given.filename, part="system", format="json", usage=given.usage, ruleset=given.ruleset)
    name = printable(str(json.loads(Path(given.filename).read_bytes()).get("system_name", "")))
    open_log(given.log_output)
    log_findings(report["findings"], quiet=given.quiet)
    if report["verdict"] == "pass":
        logging.info("  System description checker passed for %s", name)
    else:
        fields = [each["key"] for each in report["findings"] if each["severity"] == "error"]
        logging.error("  System description checker failed for %s : %s", name, fields)
    print("** Logging output also at", given.log_output)
    return 0  # Whatever the verdict, as officially.


if __name__ == "__main__":
    parser = cli.parser_of("system_desc_checker", positional="filename")
    cli.add_warning_flags(parser)
    cli.add_log_output(parser)
    cli.run(parser, check)
