"""accuracy_logs.py CHECKOUT: measures `assemble` on a made-up accuracy log of 2 GB, beside sha256sum and TEST01."""

import random
import shutil
import statistics
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import made_up_inference as made
from timing import TOOL, seconds, seconds_and_megabytes, spread

LOG = "mlperf_log_accuracy.json"
SAMPLES = 50_000


def write_run(folder: Path, kind: str, samples: Sequence[int]) -> None:
    """Each response has 20 kB, and is the same for a sample in all runs."""
    for path, lines in made.raw_run(str(folder), "resnet", "Offline", kind).items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(made.text(lines))
    with (folder / LOG).open("w") as log:
        for i, sample in enumerate(samples):
            data = random.Random(sample).randbytes(20_000).hex().upper()
            log.write(f'{"," if i else "["}\n{{ "seq_id" : {i}, "qsl_idx" : {sample}, "data" : "{data}" }}')
        log.write("\n]\n")


def main(root: Path) -> None:
    write_run(root / "raw/performance", "performance", [0])
    write_run(root / "raw/accuracy", "accuracy", range(SAMPLES))
    write_run(root / "test", "TEST01", random.Random(1).sample(range(SAMPLES), 4096))
    assemble = [TOOL, "assemble", "--out", root / "up/closed/Org", "--system", "box", root / "raw"]
    rounds = []
    for _ in range(6):
        shutil.rmtree(root / "up", ignore_errors=True)
        hashed = seconds_and_megabytes(assemble)
        peer = seconds(["sha256sum", root / "raw/accuracy" / LOG])
        rounds.append((*hashed, peer, *seconds_and_megabytes([*assemble, root / "test"])))
    assert "TEST PASS" in next(root.glob("up/**/verify_accuracy.txt")).read_text()
    hashing, hashing_peak, sha256sum, verifying, verifying_peak = map(statistics.median, zip(*rounds[1:], strict=True))
    print(f"truncating and hashing: {hashing:.2f} s, {hashing_peak:.0f} MB; sha256sum {sha256sum:.2f} s:", end=" ")
    print(spread([each[0] / each[2] for each in rounds[1:]]), "times its time")
    script = Path(sys.argv[1], "compliance/TEST01/verify_accuracy.py")
    official, peak = seconds_and_megabytes(
        [sys.executable, "-B", script, "-r", root / "raw/accuracy" / LOG, "-t", root / "test" / LOG]
    )
    print(f"TEST01: {verifying:.2f} s, {verifying_peak:.0f} MB; official {official:.1f} s, {peak:.0f} MB:", end=" ")
    print(f"{official / verifying:.0f} times as fast")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
