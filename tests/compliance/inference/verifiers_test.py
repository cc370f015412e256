"""Holds the verdicts that assemble_test.py expects of our verifiers against the official scripts.

OFFICIAL_INFERENCE is a checkout of mlcommons/inference.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from made_up_inference import text
from spoilt_runs import CASES

SCRIPTS = Path(os.environ["OFFICIAL_INFERENCE"], "compliance")


def write_summary(folder):
    """The lines of LoadGen's summary that TEST04 reads."""
    lines = (folder / "mlperf_log_detail.txt").read_text().splitlines()
    log = {record["key"]: record["value"] for record in (json.loads(line[9:]) for line in lines)}
    (folder / "mlperf_log_summary.txt").write_text(
        f"Scenario : {log['effective_scenario']}\nResult is : {log['result_validity']}\n"
        f"Completed samples per second : {log['result_completed_samples_per_sec']:.2f}\n"
        f" * Early stopping 90th percentile estimate: {log['early_stopping_latency_ss']}\n"
    )


def commands_of(case):
    def compare(script, reference, name):
        return [script, "-r", f"raw/{reference}/mlperf_log_{name}", "-t", f"raw/test/mlperf_log_{name}"]

    verify = ["run_verification.py", "-c", "raw/test", "-o", "out"]
    config = ["--audit-config", SCRIPTS / case.test / "gpt-oss-120b/audit.config"]
    return {
        "TEST01": [
            compare("verify_accuracy.py", "accuracy", "accuracy.json"),
            compare("verify_performance.py", "performance", "detail.txt"),
        ],
        "TEST04": [compare("verify_performance.py", "performance", "summary.txt")],
        "TEST06": [[*verify, "-s", case.scenario, "-d", case.dtype]],
        "TEST07": [[*verify, *config, "--accuracy-script", "cat raw/test/accuracy.txt # {accuracy_log}"]],
        "TEST08": [compare("run_verification.py", "accuracy", "accuracy.json")],
        "TEST09": [[*verify, *config]],
    }[case.test]


@pytest.mark.parametrize("name", CASES)
def test_the_official_script_gives_the_expected_verdict(name, tmp_path):
    case = CASES[name]
    for path, lines in case.files().items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text(lines))
    for folder in ("performance", "test"):
        write_summary(tmp_path / "raw" / folder)
    said = ""
    for script, *flags in commands_of(case):
        assert (SCRIPTS / case.test / script).exists()
        command = [sys.executable, "-B", SCRIPTS / case.test / script, *flags]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        said += done.stdout + done.stderr
    if case.test == "TEST07":
        said += (tmp_path / "verify_accuracy.txt").read_text()
    passed = "TEST06 verification complete" in said or ("TEST PASS" in said and "TEST FAIL" not in said)
    assert passed == case.passes, said
    if case.passes and case.test == "TEST01":
        assemble = ["assemble", "--out", "up/closed/Org", "--system", "box", "raw"]
        subprocess.run([os.environ["MLCOMPLY"], *assemble], cwd=tmp_path, capture_output=True)
        counters = next(tmp_path.glob("up/**/verify_accuracy.txt")).read_text()
        assert counters in said
