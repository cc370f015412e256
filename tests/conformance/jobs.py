"""jobs.py PROGRAM LOGS: prints the passing published logs under `run --live-check abort`, and counts the false alarms.

Each log is printed alone, and with its result's other passing runs as one job. The last result of each round is
also printed by a script that runs the official checker after each trial, with this Python.
"""

import collections
import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PROGRAM = Path(sys.argv[1]).resolve()
# The pause outlasts the time for which a stop is held back.
SCRIPT = 'for log; do cat "$log"; echo; done; sleep 0.45'
STOP_ON = ("diverged", "uncovered-batch", "missing-key", "silent-run")


def passing_logs(folder: Path, flags: list[str]) -> list[Path]:
    command = [PROGRAM, "check", "--format=json", *flags, *sorted(folder.rglob("result_*.txt"))]
    reports = map(json.loads, subprocess.run(command, capture_output=True, check=False).stdout.splitlines())
    return [Path(report["path"]) for report in reports if report["verdict"] == "pass"]


def start_of(log: Path) -> float:
    line = re.search(rb".*run_start.*", log.read_bytes())
    time = line and re.search(rb'(?:"time_ms": |:::MLL |:::MLPv\S+ \S+ )([\d.]+)', line[0])
    return float(time[1]) if time else 0


def replay(logs: list[Path], flags: list[str]) -> tuple[str, list[str]]:
    """It gives the fault, if there is one, and the advice for which --stop-on would have stopped the job."""
    command = [PROGRAM, "run", "--live-check", "abort", *flags, "--", "sh", "-c", SCRIPT, "job", *logs]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    said = done.stderr.decode(errors="replace")
    advice = [rule for rule in STOP_ON if f"advice[{rule}]" in said]
    if done.stdout != b"".join(log.read_bytes() + b"\n" for log in logs):
        return "its output has changed", advice
    passes = said.count("mlcomply: PASS")
    if done.returncode == 0 and passes == len(logs):
        return "", advice
    return f"{'it was stopped' if 'stopped the job' in said else 'it went on'}, and {passes} passed", advice


def passes_with_official_checker(logs: list[Path], flags: list[str]) -> bool:
    checker = f"{sys.executable} -I -m mlperf_logging.compliance_checker {' '.join(flags)}.0"
    script = f'for log; do tee $((++n)).log <"$log"; echo; {checker} $n.log 2>&1; done'
    command = [PROGRAM, "run", "--live-check", "abort", *flags, "--", "bash", "-c", script, "job", *logs]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    passes = {done.stderr.count(b"mlcomply: PASS"), done.stdout.count(b"INFO - SUCCESS")}
    return done.returncode == 0 and passes == {len(logs)}


def main() -> None:
    jobs, with_checker = [], []
    for folder in sorted(Path(sys.argv[2]).resolve().glob("*_results_v*")):
        usage, _, number = folder.name.split("_")
        flags = ["--usage", usage, "--ruleset", number[1:]]
        results = collections.defaultdict(list)
        for log in passing_logs(folder, flags):
            results[log.parent].append(log)
            jobs.append(([log], flags))
        jobs += [(sorted(logs, key=start_of), flags) for logs in results.values() if len(logs) > 1]
        with_checker += jobs[-1:] if results and usage == "training" and number >= "v1.0" else []
    with ThreadPoolExecutor(24) as pool:
        outcomes = list(pool.map(lambda job: replay(*job), jobs))
    faults = [f"{logs[0]}, of {len(logs)}: {fault}" for (logs, _), (fault, _) in zip(jobs, outcomes) if fault]
    faults += [
        f"{job[0][0]}, with the official checker" for job in with_checker if not passes_with_official_checker(*job)
    ]
    alone = sum(len(logs) == 1 for logs, _ in jobs)
    print(*faults, f"{alone} logs alone, {len(jobs) - alone} jobs of several, {len(faults)} faults", sep="\n")
    for (logs, _), (_, advice) in zip(jobs, outcomes):
        if advice and len(logs) == 1:
            print(f"--stop-on {','.join(advice)} would stop {logs[0]}")
    sys.exit(1 if faults or not jobs else 0)


if __name__ == "__main__":
    main()
