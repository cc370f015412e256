"""Our scores, audits and tables against those of the official tools."""

import contextlib
import csv
import functools
import json
import os
import pathlib
import random
import shutil
import subprocess
import sys

import pytest
from made_up_logs import BENCHMARKS, made_up_log, spell
from made_up_submissions import power_log, spoil, write, write_submission
from mlperf_logging import benchmark_meta
from mlperf_logging.compliance_checker import mlp_compliance
from mlperf_logging.package_checker import package_checker
from mlperf_logging.rcp_checker import rcp_checker
from mlperf_logging.result_summarizer import result_summarizer

TOOL = pathlib.Path(os.environ.get("MLCOMPLY", "bazel-bin/compliance/mlcomply")).resolve()
TRIALS = int(os.environ.get("MLCOMPLY_EDITS", "10"))
NEW = [(each, name) for each in ("6.0.0", "6.1.0") for name in benchmark_meta.get_allowed_benchmarks("training", each)]


def ours(command, path, usage, ruleset, *flags):
    arguments = [TOOL, command, "--format=json", "--usage", usage, "--ruleset", ruleset, *flags, path]
    return json.loads(subprocess.run(arguments, capture_output=True, check=False).stdout)


def official_audit(root, usage, ruleset):
    """It writes scaling.json files."""
    mlp_compliance.enqueued_configs.clear()
    with contextlib.suppress(Exception):
        systems = package_checker.check_systems(str(root), usage, ruleset)
        if (
            package_checker.check_training_result_files(str(root), usage, ruleset, True, False, False, False, False)
            and systems
        ):
            return "pass"
    return "fail"


def assert_same_tables(root, usage, ruleset, folder):
    ours("audit", root, usage, ruleset, "--csv", folder / "ours.csv")
    official_audit(root, usage, ruleset)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["", str(root), usage, ruleset, "--csv", str(folder / "theirs.csv")])
        # After the tables, it crashes on HPC's power table.
        with contextlib.suppress(KeyError if usage == "hpc" else ()):
            result_summarizer.main()

    def cells(name, number):
        def number_or_text(cell):
            with contextlib.suppress(ValueError):
                return number(float(cell))
            return cell

        with (folder / name).open(newline="") as file:
            return [[number_or_text(cell) for cell in row] for row in csv.reader(file)]

    for ending in (".csv", "_detailed.csv"):
        assert cells("ours" + ending, float) == cells("theirs" + ending, functools.partial(pytest.approx, rel=1e-9))
        (folder / f"theirs{ending}").unlink()


@pytest.mark.parametrize("rcp_pass", ["pruned_rcps", "full_rcps"])
@pytest.mark.parametrize(("ruleset", "benchmark"), NEW)
def test_reference_points(ruleset, benchmark, rcp_pass, tmp_path):
    checker = rcp_checker.RCP_Checker("training", ruleset, benchmark, False)
    write(tmp_path / "result_0.txt", spell(made_up_log(benchmark, "closed"), ruleset))
    slack = 46080 if benchmark == "llama31_405b" else 0
    kept = checker.pruned_rcp_data if rcp_pass == "pruned_rcps" else checker.rcp_data
    expected = [
        [point["BS"], point["RCP Mean"], point["RCP Stdev"], point["Min Epochs"] - slack, name not in kept]
        for name, point in checker.rcp_data.items()
    ]
    file = pathlib.Path(rcp_checker.__file__).parent / f"training_{ruleset}/rcps_{benchmark}.json"
    for flags in ([], ["--custom_rcps", file]):
        points = ours("score", tmp_path, "training", ruleset, "--rcp_pass", rcp_pass, *flags)["convergence"]["points"]
        found = [point[part] for point in points for part in ("batch", "mean", "deviation", "limit", "pruned")]
        assert found == pytest.approx([figure for point in expected for figure in point], rel=1e-9)


@pytest.mark.parametrize(("ruleset", "benchmark"), NEW)
def test_made_up_submissions(ruleset, benchmark, tmp_path):
    draw = random.Random(ruleset + benchmark)
    points = rcp_checker.RCP_Checker("training", ruleset, benchmark, False).pruned_rcp_data.values()
    mean = min(points, key=lambda point: abs(point["BS"] - BENCHMARKS[benchmark][0]))["RCP Mean"]
    disagreements = []
    for trial in range(TRIALS):
        root = tmp_path / str(trial) / "org"
        folder = write_submission(root, ruleset, benchmark, mean * (draw.uniform(0.9, 1.2) if trial else 1.2), draw)
        if trial < 3:
            assert_same_tables(root, "training", ruleset, tmp_path)
        changes = [spoil(root, folder, draw) for _ in range(draw.choice([1, 1, 2]) if trial else 0)]
        answer = ours("audit", root, "training", ruleset)
        verdict = official_audit(root, "training", ruleset)
        assert trial > 0 or verdict == "pass"
        if answer["verdict"] != verdict:
            disagreements.append((trial, changes, verdict, [finding["message"] for finding in answer["findings"][:2]]))
    assert disagreements == []


@pytest.mark.parametrize(("usage", "ruleset"), [("training", "3.1.0"), ("training", "4.1.0"), ("training", "5.1.0")])
def test_tables_of_published_submissions(usage, ruleset, published, tmp_path):
    compared = 0
    for source in sorted((published / f"{usage}_results_v{ruleset[:3]}").iterdir()):
        # The official tools stop halfway through one that they fail.
        if ours("audit", source, usage, ruleset)["verdict"] == "pass" and compared < TRIALS // 3:
            root = shutil.copytree(source, tmp_path / source.name, ignore=shutil.ignore_patterns("scaling.json"))
            assert_same_tables(root, usage, ruleset, tmp_path)
            compared += 1
    assert compared > 0


def test_weak_scaling(published, tmp_path):
    """Published strong-scaling runs, taken as runs of one throughput measurement."""
    root = shutil.copytree(
        published / "hpc_results_v2.0/Dell", tmp_path / "Dell", ignore=shutil.ignore_patterns("scaling.json")
    )
    draw = random.Random(1)
    for strong in list(root.glob("results/*/strong")):
        shutil.copytree(strong, strong.with_name("weak"))
    assert_same_tables(root, "hpc", "2.0.0", tmp_path)
    for folder in root.glob("results/*/weak/*"):
        logs = sorted(folder.glob("result_*.txt"))
        shutil.copy(logs[0], folder / "result_99.txt")
        logs[1].write_text(logs[1].read_text().replace("cache_clear", "other"))
        for log in folder.glob("result_*.txt"):
            write(folder / "power" / log.stem / "node_0.txt", power_log(0, draw))
        scores, power = result_summarizer._compute_weak_score_standalone(
            folder.name, "", True, str(folder), "hpc", "2.0.0"
        )
        answer = ours("score", folder, "hpc", "2.0.0")
        found = [
            answer["minutes"],
            answer["weak_scaling"]["models"],
            answer["weak_scaling"]["instance_scale"],
            answer["joules"],
        ]
        assert found == pytest.approx([*scores.values(), next(iter(power.values()))])
