"""Measures the checker beside the official one and grep, and prints the figures of docs/performance.md."""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import TOOL, Command, medians, seconds, spread, usage_of

# One process for all the logs, which spares the official tool its start for each.
OFFICIAL_LOOP = """
import contextlib, logging, sys
from mlperf_logging.compliance_checker import mlp_compliance as official
logging.disable()
for path in sys.argv[2:]:
    with contextlib.suppress(Exception):
        checker = official.make_checker("training", sys.argv[1], True, False)
        official.main(path, f"training_{sys.argv[1]}/common.yaml", checker)
"""


def logs_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("*/results/*/*/result_*.txt"), key=lambda path: path.stat().st_size)


def compare_round(folder: Path, ruleset: str) -> None:
    logs = logs_in(folder)
    check: Command = [TOOL, "check", "--ruleset", ruleset, *logs]
    ours, alone, grep = medians(9, check, [*check, "-j1"], ["grep", "-c", ":::MLLOG", *logs])
    official = seconds([sys.executable, "-c", OFFICIAL_LOOP, ruleset, *logs])
    print(f"{len(logs)} logs, {sum(log.stat().st_size for log in logs) / 1e6:.0f} MB")
    print(f"  official {official:.1f} s, grep -c {grep:.3f} s")
    for name, taken in (("ours", ours), ("ours on one thread", alone)):
        print(f"  {name} {taken:.3f} s: {official / taken:.0f} times faster, {taken / grep:.2f} times grep's time")


def compare_one_log(folder: Path, ruleset: str) -> None:
    logs = logs_in(folder)
    for name, log in (("smallest", logs[0]), ("median", logs[len(logs) // 2]), ("largest", logs[-1])):
        arguments: Command = ["--ruleset", ruleset, log]
        module: Command = [sys.executable, "-m", "mlperf_logging.compliance_checker"]
        ours, official = medians(9, [TOOL, "check", *arguments], [*module, *arguments])
        size = f"{log.stat().st_size / 1e3:.0f} kB"
        print(f"{name} log, {size}: {ours * 1e3:.1f} ms, official {official * 1e3:.0f} ms, {official / ours:.0f} times")


def write_long_run(log: Path, path: Path) -> None:
    """The log's records alone, with those between run_start and run_stop repeated to 300 MB."""
    records = [line[line.index(b":::MLLOG") :] for line in log.read_bytes().splitlines(True) if b":::MLLOG" in line]
    start, stop = (next(i for i, line in enumerate(records) if key in line) for key in (b'"run_start"', b'"run_stop"'))
    body = b"".join(records[start + 1 : stop])
    path.write_bytes(b"".join([*records[: start + 1], body * (300_000_000 // len(body)), *records[stop:]]))


def write_talkative_run(log: Path, path: Path) -> None:
    """Spreads the log's records over 100 MiB of its other lines."""
    lines = log.read_bytes().splitlines(True)
    records = [line for line in lines if b":::MLLOG" in line]
    others = b"".join(line for line in lines if b":::ML" not in line) or b"0: step 12/34 | loss 2.345 | lr 3e-04\n"
    gap = (100 << 20) // len(records)
    filling = others * (gap // len(others) + 1)
    path.write_bytes(filling[: filling.index(b"\n", gap - 1) + 1].join(records))


def compare_with_grep(folder: Path, ruleset: str) -> None:
    """The limit is reading the bytes once. Each ratio is of two runs in a row: the median, and the quartiles."""
    logs = logs_in(folder)
    with tempfile.TemporaryDirectory() as scratch:
        write_long_run(logs[len(logs) // 2], long_run := Path(scratch, "long.log"))
        write_talkative_run(logs[len(logs) // 2], talkative := Path(scratch, "talkative.log"))
        for name, paths, rounds in (
            ("the round", logs, 9),
            ("100 MiB of mostly other output", [talkative], 29),
            ("300 MB of records", [long_run], 9),
            ("the smallest log", logs[:1], 99),
        ):
            check: Command = [TOOL, "check", "--ruleset", ruleset, *paths]
            pairs = [(usage_of(check), usage_of(["grep", "-c", ":::MLLOG", *paths])) for _ in range(rounds + 1)][1:]
            for clock, title in enumerate(("time", "processor time")):
                print(f"{name}: {spread([ours[clock] / grep[clock] for ours, grep in pairs])} times grep's {title}")
    pairs = [(usage_of([TOOL, "audit", folder]), usage_of([TOOL, "check", *logs])) for _ in range(10)][1:]
    print(f"the round's audit: {spread([audit[0] / check[0] for audit, check in pairs])} times its check's time")


def compare_audits(folder: Path, ruleset: str) -> None:
    """Each organisation by itself, as a submitter runs it. The official tools write, so they get a copy."""
    times = {}
    for source in sorted(path.parent for path in folder.glob("*/results")):
        with tempfile.TemporaryDirectory() as scratch:
            for part in ("results", "systems"):
                shutil.copytree(source / part, Path(scratch, part), symlinks=True)
            (ours,) = medians(9, [TOOL, "audit", "--ruleset", ruleset, scratch])
            tools = ("package_checker", "result_summarizer")
            official = sum(
                seconds([sys.executable, "-m", f"mlperf_logging.{tool}", scratch, "training", ruleset])
                for tool in tools
            )
        times[source.name] = ours, official
        print(f"{source.name:28} {ours * 1e3:6.1f} ms, official {official:5.1f} s, {official / ours:.0f} times")
    ours, official = map(sum, zip(*times.values(), strict=True))
    print(f"{len(times)} submissions: {ours:.2f} s, official {official:.0f} s, {official / ours:.0f} times")


def compare_review(folder: Path, _ruleset: str) -> None:
    """The round in one command, beside one command for each organisation. Both infer the round."""
    audits: list[Command] = [[TOOL, "audit", path.parent] for path in folder.glob("*/results")]
    whole, *each = medians(9, [TOOL, "audit", folder], *audits)
    print(
        f"the round {whole:.3f} s, its {len(each)} audits {sum(each):.3f} s: {whole / sum(each):.2f} times their time"
    )


def measure_huge_logs(folder: Path, ruleset: str) -> None:
    """A real log, and then one line without end, through a pipe."""
    logs = logs_in(folder)
    record = {"time_ms": 1, "key": "eval_accuracy", "value": 0.5, "metadata": {"samples_count": 1, "epoch_num": 1}}
    lines = {
        "records": f":::MLLOG {json.dumps(record)}",
        "a wrong value on each line": f":::MLLOG {json.dumps(record | {'value': None})}",
        "broken JSON on each line": f":::MLLOG {json.dumps(record)[:-1]}",
    }
    for name, line in lines.items():
        for gigabytes in (0.5, 5):
            feed = f"cat {shlex.quote(str(logs[0]))}; yes {shlex.quote(line)} | head -c {gigabytes * 1e9:.0f}"
            with subprocess.Popen(["sh", "-c", feed], stdout=subprocess.PIPE) as source:
                command: Command = ["/usr/bin/time", "-qf", "%e %M", TOOL, "check", "--ruleset", ruleset, "-"]
                taken, peak = subprocess.run(
                    command, stdin=source.stdout, capture_output=True, check=False
                ).stderr.split()[-2:]
            print(f"{gigabytes} GB, {name}: {float(taken):.1f} s, {int(peak) / 1e3:.1f} MB")


def main() -> None:
    parts: dict[str, Callable[[Path, str], None]] = {
        "round": compare_round,
        "one": compare_one_log,
        "grep": compare_with_grep,
        "audit": compare_audits,
        "review": compare_review,
        "huge": measure_huge_logs,
    }
    parser = argparse.ArgumentParser(prog="tools/bench checker", description=__doc__)
    parser.add_argument("results", type=Path, help="a checkout of mlcommons/training_results_v5.1, or the like")
    parser.add_argument("part", nargs="?", choices=parts, help="all by default")
    parser.add_argument("--ruleset", default="5.1.0")
    given = parser.parse_args()
    for name, part in parts.items():
        if given.part in (None, name):
            part(given.results.resolve(), given.ruleset)


if __name__ == "__main__":
    main()
