"""live.py LOGS: holds the live check against `check`, on the published logs in that folder and on edits of them."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

VALUE = re.compile(rb'"key": "((?:opt_|lars_|sgd_|lora_|global_batch|max_seq|gradient_acc)\w*)", "value": ([^,\[{]+),')


def verdicts(paths: list[Path], usage: str, ruleset: str) -> list[dict[str, Any]]:
    command = ["bazel-bin/compliance/mlcomply", "check", "--format=json", "--usage", usage, "--ruleset", ruleset]
    return [
        json.loads(line)
        for line in subprocess.run([*command, *paths], capture_output=True, check=False).stdout.splitlines()
    ]


def first_errors(paths: list[Path], usage: str, ruleset: str) -> list[int]:
    printed = subprocess.check_output(
        ["bazel-bin/tests/conformance/replay", usage, ruleset], input="\n".join(map(str, paths)), text=True
    )
    return [int(line.split()[0]) for line in printed.splitlines()]


def edits_of(log: Path) -> Iterator[tuple[bytes, int]]:
    """Each with the line by which its value and all that selects rules have been stated."""
    text = log.read_bytes()
    selectors = max(text.find(b'"%s"' % key) for key in (b"submission_benchmark", b"submission_division", b"opt_name"))
    for key in dict(VALUE.findall(text)):
        match = next(each for each in VALUE.finditer(text) if each[1] == key)
        wrong = b'"other"' if match[2].startswith(b'"') else b"-12345.678"
        yield (
            text[: match.start(2)] + wrong + text[match.end(2) :],
            1 + text.count(b"\n", 0, max(selectors, match.start())),
        )


def late_errors(log: Path, usage: str, ruleset: str) -> list[bool]:
    """For each edit that fails and is stated by the first evaluation, whether its error comes after that."""
    text = log.read_bytes()
    evaluation = re.search(rb'"eval_(accuracy|error)"', text)
    first_evaluation = 1 + text.count(b"\n", 0, evaluation.start() if evaluation else None)
    with tempfile.TemporaryDirectory() as folder:
        due = {}
        for i, (edited, stated) in enumerate(edits_of(log)):
            Path(folder, str(i)).write_bytes(edited)
            due[Path(folder, str(i))] = stated
        cases = zip(
            due.values(), verdicts(list(due), usage, ruleset), first_errors(list(due), usage, ruleset), strict=True
        )
        return [
            not 0 < line <= first_evaluation
            for stated, report, line in cases
            if report["verdict"] == "fail" and stated <= first_evaluation
        ]


def main() -> None:
    faults = []
    passing = edits = 0
    for folder in sorted(Path(sys.argv[1]).glob("*_results_v*")):
        usage, _, number = folder.name.split("_")
        ruleset = number[1:] + ".0"
        logs = sorted(folder.rglob("result_*.txt"))
        samples = {}
        for log, report, line in zip(
            logs, verdicts(logs, usage, ruleset), first_errors(logs, usage, ruleset), strict=True
        ):
            if (report["verdict"] == "pass") != (line == 0):
                faults.append(f"{log}: {report['verdict']}, but the first live error is at {line}")
            if report["verdict"] == "pass":
                passing += 1
                samples[report["benchmark"], report["division"]] = log
        for log in samples.values():
            late = late_errors(log, usage, ruleset)
            edits += len(late)
            faults += [f"{log}: the error of an edit comes late"] * sum(late)
    print(*faults, f"{passing} passing logs, {edits} failing edits, {len(faults)} faults", sep="\n")
    sys.exit(1 if faults or not edits else 0)


if __name__ == "__main__":
    main()
