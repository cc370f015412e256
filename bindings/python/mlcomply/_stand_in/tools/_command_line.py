"""Parses a tool's arguments, and hands what the stand-in cannot answer to the official package."""

from __future__ import annotations

import argparse
import importlib
import importlib.util
import json
import subprocess
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from mlcomply._native import PROGRAM
from mlcomply._stand_in.startup._mlcomply_finder import find_official


class NotCovered(Exception):
    """The stand-in cannot give the official answer. It is raised before anything is written."""

    def __init__(self, cause: str, status: int = 1) -> None:
        super().__init__(cause)
        self.status = status


def parser_of(tool: str, *, positional: str | None = None) -> argparse.ArgumentParser:
    """With `positional`, it takes that path, the usage and the round."""
    parser = argparse.ArgumentParser(prog=f"mlperf_logging.{tool}", epilog="This is mlcomply's stand-in.")
    if positional:
        parser.add_argument(positional)
        parser.add_argument("usage", help="training or hpc")
        parser.add_argument("ruleset", help="a round such as 5.1.0")
    return parser


def add_warning_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--werror", action="store_true", help="fail on warnings")
    parser.add_argument("--quiet", action="store_true", help="show only errors")


def add_log_output(parser: argparse.ArgumentParser) -> None:
    name = parser.prog.rpartition(".")[2] + ".log"
    parser.add_argument("--log_output", default=name, help=f"the file to append the messages to; {name} by default")


def ask_each(command: str, *paths: str, **options: object) -> list[Any]:
    """The program's JSON answer for each path. An option that is True is a flag; one that is false is left out."""
    flags = [f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items() if value]
    done = subprocess.run([PROGRAM, *command.split(), *flags, "--", *paths], capture_output=True, check=False)
    if done.returncode not in (0, 1):
        cause = done.stderr.decode(errors="replace").strip().replace("mlcomply: error: ", "")
        # Officially an unknown round is a usage error, and all else is a crash.
        ruleset = [flag for flag in flags if flag.startswith(("--usage=", "--ruleset="))]
        unknown = subprocess.run([PROGRAM, "rules", *ruleset], capture_output=True, check=False).returncode
        raise NotCovered(cause or f"{PROGRAM} ended with status {done.returncode}", status=2 if unknown else 1)
    return [json.loads(line) for line in done.stdout.splitlines()]


def ask(command: str, path: str, **options: object) -> Any:
    return ask_each(command, path, **options)[0]


def run(parser: argparse.ArgumentParser, tool: Callable[[argparse.Namespace], int]) -> NoReturn:
    given, unknown = parser.parse_known_args()
    try:
        if unknown:
            raise NotCovered(f"the stand-in does not take {' '.join(unknown)}", status=2)
        sys.exit(tool(given))
    except NotCovered as error:
        cause, status = str(error), error.status
    except OSError as error:
        parser.exit(1, f"{parser.prog}: error: {error}; check the path and its permissions\n")
    spec = find_official(parser.prog + ".__main__", list(importlib.import_module(parser.prog).__path__))
    if spec is None or spec.loader is None:
        parser.exit(
            status,
            f"{parser.prog}: error: {cause}\n"
            "What mlcomply's stand-in cannot answer goes to the official package, once that is installed: "
            "pip install mlperf-logging\n",
        )
    print(f"mlcomply: handing over to the official {parser.prog}: {cause}", file=sys.stderr)
    module = importlib.util.module_from_spec(spec)
    module.__name__ = "__main__"
    exec(spec.loader.get_code(spec.name), vars(module))  # type: ignore[attr-defined]
    sys.exit(0)
