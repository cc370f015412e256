#!/usr/bin/env python3
"""Checks and times the GPU code. Exit status: 0 passed, 1 failed, 2 nothing could be checked."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

import cases
from steps import STEPS, Setting

BUNDLE = Path(__file__).resolve().parent
SIMULATOR_PATIENCE = 10  # A rehearsal's time limits, as a multiple of a GPU's.


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="gpu-check", description=__doc__)
    parser.add_argument("--list", action="store_true", help="name the steps")
    parser.add_argument("--only", metavar="NAME,...", help="steps, or patterns for cases as in 'operators/*/fp16'")
    parser.add_argument(
        "--time-limit", metavar="SECONDS", type=float, default=570, help="for all cases; 570 by default"
    )
    parser.add_argument("--simulator", metavar="DIR", type=Path, help="rehearse with the simulated programs in DIR")
    arguments = parser.parse_args()
    arguments.only = list(STEPS) if arguments.only is None else [each.strip() for each in arguments.only.split(",")]
    for pattern in arguments.only:
        if pattern.split("/")[0] not in STEPS:
            parser.error(f"there is no step {pattern.split('/')[0]!r}; the steps are {', '.join(STEPS)}")
    return arguments


def find_libraries(scratch: Path) -> list[str]:
    """Puts the bundle's libraries on the path, and NVIDIA's pip wheels where needed. Returns those still missing."""

    def missing_with(folders: list[Path]) -> list[str]:
        path = [str(scratch / "lib"), given, *map(str, folders)]
        os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, path))
        listing = subprocess.run(["ldd", scratch / "bin/mlcomply-run"], capture_output=True, text=True, check=False)
        return [line.strip() for line in (listing.stdout + listing.stderr).splitlines() if "not found" in line]

    for part in ("bin", "lib"):
        shutil.unpack_archive(BUNDLE / f"{part}.tar.xz", scratch)
    given = os.environ.get("LD_LIBRARY_PATH", "")
    return missing_with([]) and missing_with([lib for site in sys.path for lib in Path(site).glob("nvidia/*/lib")])


def why_nothing_can_run(setting: Setting) -> str:
    if missing := find_libraries(setting.scratch):
        cure = "install cuDNN 9, cuBLAS, NVRTC and NCCL, in the system or with pip, or set LD_LIBRARY_PATH"
        return f"the programs cannot start ({'; '.join(missing)}); {cure}"
    probe = subprocess.run(setting.program("gpu_tool", "find"), capture_output=True, text=True, check=False)
    return probe.stdout.strip() if probe.returncode == cases.SKIPPED else ""


def select(setting: Setting, patterns: list[str]) -> dict[str, dict[str, cases.Case]]:
    """By step, and by the case's whole name. Raises LookupError for a pattern that matches nothing."""
    selected: dict[str, dict[str, cases.Case]] = {}
    unused = set(patterns)
    for step in (each for each in STEPS if any(pattern.split("/")[0] == each for pattern in patterns)):
        for case in STEPS[step].cases(setting):
            name = f"{step}/{case.name}"
            if matching := {each for each in patterns if fnmatchcase(name + "/", each + "/*")}:
                unused -= matching
                seconds = case.seconds * (SIMULATOR_PATIENCE if setting.simulator else 1)
                selected.setdefault(step, {})[name] = replace(case, seconds=seconds)
    if unused:
        raise LookupError(f"no case matches {', '.join(sorted(unused))}")
    return selected


def check(setting: Setting, arguments: argparse.Namespace, report: cases.Report) -> int:
    deadline = time.monotonic() + arguments.time_limit * (SIMULATOR_PATIENCE if setting.simulator else 1)
    report.say(f"mlcomply {(BUNDLE / 'version').read_text().strip()}, {time.strftime('%FT%TZ', time.gmtime())}")
    if setting.simulator:
        report.say("This is a rehearsal on the simulator and the CPU. It checks no GPU, and its times mean nothing.")
    try:
        selected = {} if (why := why_nothing_can_run(setting)) else select(setting, arguments.only)
    except LookupError as error:
        why = str(error)
    if why:
        report.say(f"Nothing was checked: {why}.")
        return 2
    if selected.keys() & {"smoke", "training"}:
        shutil.unpack_archive(BUNDLE / "data.tar.xz", setting.scratch)
    for chosen in selected.values():
        with ThreadPoolExecutor(min(6, os.cpu_count() or 1)) as pool:
            sharing = [name for name, case in chosen.items() if case.shares_gpu]
            for future in [pool.submit(cases.run, name, chosen[name], report, deadline) for name in sharing]:
                future.result()
        for name, case in chosen.items():
            if not case.shares_gpu:
                cases.run(name, case, report, deadline)
    counts = report.counts
    report.say(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return 1 if counts["failed"] else 0 if counts["passed"] else 2


def main() -> int:
    arguments = parse_arguments()
    if arguments.list:
        print("\n".join(f"{name:14}{step.summary}" for name, step in STEPS.items()))
        return 0
    path = Path(os.environ.get("REPORT") or Path(os.environ.get("OUT", "."), "gpu-report.txt"))
    try:
        report = cases.Report(path)
    except OSError as error:
        print(f"gpu-check: cannot write the report: {error}; name another file in REPORT", file=sys.stderr)
        return 2
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TEST_TMPDIR"] = scratch
        os.environ.setdefault("ENGINE_CACHE", f"{scratch}/engines")
        simulator = arguments.simulator and arguments.simulator.resolve()
        status = check(Setting(BUNDLE, Path(scratch), simulator), arguments, report)
    print(f"The report is in {path}, and each case's output in {report.results}.", file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main())
