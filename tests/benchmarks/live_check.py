"""Measures the live check, and prints the figures of docs/performance.md."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from made_up_jobs import ABORT, record, run
from timing import TOOL, seconds, spread

CHATTER = "0: [train] step 1234/5678 | loss 2.3456 | grad_norm 0.912 | lr 3.0e-04 | 12345.6 tokens/s/GPU | 71.2 GB\n"


def measure_stop(folder: Path) -> None:
    """The job notes the time before it prints the wrong record, and again when it gets SIGTERM."""
    (folder / "doomed").write_text("".join(run(opt_name="adam")[:-4]))
    script = "trap 'echo $EPOCHREALTIME >>times; exit' TERM; echo $EPOCHREALTIME >times; cat doomed; sleep 30 & wait"
    delays = []
    for _ in range(20):
        subprocess.run([TOOL, "run", *ABORT, "--", "bash", "-c", script], cwd=folder, capture_output=True, check=False)
        printed, stopped = map(float, (folder / "times").read_text().split()[:2])
        delays.append(stopped - printed)
    print(f"the stop comes after {statistics.median(delays):.2f} s, and {max(delays):.2f} s at most")


def peak_megabytes(process: int) -> float:
    """Adds up the peaks of the process and of its children of the same name."""
    folder = Path("/proc", str(process))
    fields = dict(line.split(":", 1) for line in (folder / "status").read_text().splitlines())
    if fields["Name"].strip() != TOOL.name:
        return 0
    children = [child for each in folder.glob("task/*/children") for child in each.read_text().split()]
    return int(fields["VmHWM"].split()[0]) / 1e3 + sum(peak_megabytes(int(child)) for child in children)


def compare_with_tee(folder: Path) -> None:
    """Both write to a file. tee gets no file of its own, so it does the least that a pipe's reader can."""
    lines = run()
    with (log := folder / "log").open("w") as file:
        file.writelines(lines[:-1])
        for step in range(20_000):
            file.write(CHATTER * (100_000 // len(CHATTER)) + record("tracked_stats", {"loss": 1.5}, 1, step=step))
        file.write(lines[-1])
    ours = [TOOL, "run", *ABORT, "--", "cat", log]
    pairs = [(seconds(ours), seconds(["sh", "-c", 'cat "$0" | tee', log])) for _ in range(8)][1:]
    medians = map(statistics.median, zip(*pairs, strict=True))
    print("2 GB: {:.2f} s, tee {:.2f} s:".format(*medians), spread([each / tee for each, tee in pairs]), "times")
    command = [TOOL, "run", *ABORT, "--", "sh", "-c", 'cat "$0"; echo ended >&2; read _', log]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as job:
        assert job.stderr is not None
        next(line for line in job.stderr if line == b"ended\n")
        time.sleep(1)
        print(f"  its processes together have {peak_megabytes(job.pid):.1f} MB")
        job.communicate(b"\n")


def measure_watch(folder: Path) -> None:
    """Each log grows by a line of the framework every second, and by a record every ten."""

    def processor_seconds() -> float:
        fields = Path("/proc", str(watch.pid), "stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    logs = [(folder / f"slurm-{i}.out").open("w", buffering=1) for i in range(200)]
    for log in logs:
        log.writelines(run()[:-1])
    with subprocess.Popen([TOOL, "watch", folder], stdout=subprocess.DEVNULL) as watch:
        time.sleep(3)
        began, before = time.monotonic(), processor_seconds()
        for second in range(60):
            for i, log in enumerate(logs):
                due = (second + i) % 10 == 0
                log.write(CHATTER + record("tracked_stats", {"loss": 1.5}, int(time.time() * 1000), step=second) * due)
            time.sleep(1)
        print(f"watch on 200 logs takes {(processor_seconds() - before) / (time.monotonic() - began):.2%} of a core")
        watch.terminate()


def main() -> None:
    parts = {"stop": measure_stop, "tee": compare_with_tee, "watch": measure_watch}
    parser = argparse.ArgumentParser(prog="tools/bench live", description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="all by default")
    given = parser.parse_args()
    for name, part in parts.items():
        if given.part in (None, name):
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))


if __name__ == "__main__":
    main()
