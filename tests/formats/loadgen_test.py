"""Runs MLCommons' real LoadGen under the live check."""

import subprocess
import sys
from pathlib import Path

import pytest

CHECKER = Path(__file__).resolve().parents[2] / "bazel-bin/compliance/mlcomply"

# A system that takes argv[3] seconds for a query. Offline has one query, so it ends long before its least duration.
HARNESS = """
import sys, time, mlperf_loadgen as lg
settings = lg.TestSettings()
settings.scenario = getattr(lg.TestScenario, sys.argv[1])
settings.mode = getattr(lg.TestMode, sys.argv[2])
settings.FromConfig("user.conf", "resnet50", sys.argv[1])
if len(sys.argv) > 4:
    settings.qsl_rng_seed = int(sys.argv[4])
logs = lg.LogSettings()
logs.log_output.outdir = "out"
logs.enable_trace = False
def answer(samples):
    time.sleep(float(sys.argv[3]))
    lg.QuerySamplesComplete([lg.QuerySampleResponse(sample.id, 0, 0) for sample in samples])
system = lg.ConstructSUT(answer, lambda: None)
library = lg.ConstructQSL(50000, 50000, lambda samples: None, lambda samples: None)
lg.StartTestWithLogSettings(system, library, settings, logs)
open("ended", "w").close()
"""


def run_loadgen(folder: Path, settings: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    (folder / "out").mkdir()
    (folder / "user.conf").write_text(settings + "\n")
    command = [str(CHECKER), "run", "--usage", "inference", "--live-check", "abort", "--"]
    command += [sys.executable, "-c", HARNESS, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False, timeout=60)


@pytest.mark.parametrize(
    ("setting", "rule"),
    [
        ("", "wrong-seed"),
        ("resnet50.*.performance_sample_count_override = 512", "sample-count"),
        ("*.Server.min_duration = 300000", "short-run"),
        ("resnet50.Server.target_latency = 16", "latency-limit"),
        ("", "audit-config"),
    ],
)
def test_a_wrong_setting_stops_the_run_at_its_start(tmp_path: Path, setting: str, rule: str) -> None:
    if rule == "audit-config":
        (tmp_path / "audit.config").write_text("*.*.mode = 2\n")
    # LoadGen takes no seed from user.conf.
    seed = ["1"] if rule == "wrong-seed" else []
    done = run_loadgen(tmp_path, setting, "Server", "PerformanceOnly", "0", *seed)
    assert done.returncode == 1
    assert f"error[{rule}]" in done.stderr and "stopped the job" in done.stderr
    assert "result_validity" not in (tmp_path / "out/mlperf_log_detail.txt").read_text()


@pytest.mark.parametrize(("mode", "seconds"), [("PerformanceOnly", "3"), ("AccuracyOnly", "0.05")])
def test_a_run_with_the_right_settings_goes_on_to_its_end(tmp_path: Path, mode: str, seconds: str) -> None:
    done = run_loadgen(tmp_path, "*.Offline.target_qps = 1", "Offline", mode, seconds)
    assert (tmp_path / "ended").exists() and "stopped the job" not in done.stderr, done.stderr
    # The performance run is too short, which shows only at its end.
    invalid = mode == "PerformanceOnly"
    assert (done.returncode, "error[invalid-run]" in done.stderr) == (int(invalid), invalid), done.stderr
    assert done.stderr.count("mlcomply: PASS") == int(not invalid)
