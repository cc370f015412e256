"""From a plan to an archive that the official checker accepts, with the real LoadGen.

MLCOMPLY is the program, and OFFICIAL_INFERENCE a checkout of mlcommons/inference. The harness's clock runs SPEED_UP
times as fast, by default 20.
"""

import filecmp
import json
import os
import shutil
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

PROGRAM = os.environ["MLCOMPLY"]
OFFICIAL = Path(os.environ["OFFICIAL_INFERENCE"])
EXAMPLE = Path(__file__).parents[3] / "examples/inference"
SPEED_UP = int(os.environ.get("SPEED_UP", "20"))
CLOCK = ["faketime", "-m", "-f", f"+0 x{SPEED_UP}"] if SPEED_UP > 1 else []
PLANS = {
    "llama3.1-8b": ("datacenter", ["--qps", "40"]),
    "resnet": ("edge", ["--scenario", "SingleStream", "--qps", "10"]),
}


def ask(*arguments, cwd):
    done = subprocess.run([PROGRAM, *arguments, "--format", "json"], cwd=cwd, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def make_run(model, folder, *flags):
    harness = [*CLOCK, sys.executable, "-B", EXAMPLE / "harness.py", model, folder]
    command = [PROGRAM, "run", "--live-check", "abort", *flags, "--", *harness]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=1800)


def fill_in(forms, system_type):
    known = {"system_type": system_type, "status": "available", "number_of_nodes": "1", "accelerators_per_node": "1"}
    for form in forms:
        path = Path(form["file"])
        if path.suffix == ".json":
            filled = {field: known.get(field, "N/A") for field in form["fields"]}
            path.write_text(json.dumps(json.loads(path.read_text()) | filled))
        else:
            path.write_text("Run harness.py.\n")


@pytest.fixture(scope="module", params=PLANS)
def made(request, tmp_path_factory):
    """It gives the model, the plan, and the folder with runs/."""
    model, root = request.param, tmp_path_factory.mktemp("runs")
    plan = ask("plan", model, "--usage", "inference", "--out", "runs", *PLANS[model][1], cwd=root)
    with ThreadPoolExecutor(2 if CLOCK else 8) as pool:
        for done in pool.map(lambda run: make_run(model, root / "runs" / run["name"]), plan["runs"]):
            assert done.returncode == 0, done.stderr
            assert done.stderr.count("mlcomply: PASS") == 1, done.stderr
    for folder in root.glob("runs/*/accuracy"):
        score = [sys.executable, "-B", EXAMPLE / "score.py", model, folder / "mlperf_log_accuracy.json"]
        (folder / "accuracy.txt").write_bytes(subprocess.check_output(score))
    return model, plan, root


def test_the_plan_foretells_what_loadgen_issues(made):
    _, plan, root = made
    for run in plan["runs"]:
        shown = ask("show", f"runs/{run['name']}/mlperf_log_detail.txt", cwd=root)
        if run["name"].endswith("performance"):
            assert shown["seconds"]["run"] == pytest.approx(run["seconds"], rel=0.05)
        if run["name"] == "Server/performance":
            assert shown["outcome"]["query_count"] == run["samples"]


def test_the_official_checker_accepts_the_archive(made):
    model, _, root = made
    before = {path: path.stat().st_mtime_ns for path in root.glob("runs/**/*")}
    assemble = ("assemble", "--out", str(root / "up/closed/Example"), "--system", "box", "runs")
    first = ask(*assemble, cwd=root)
    assert (first["verdict"], first["missing"], first["left_out"]) == ("fail", [], [])
    fill_in(first["to_fill_in"], PLANS[model][0])
    shutil.copytree(EXAMPLE, root / "up/closed/Example/src" / model)
    (root / "up/closed/Example/calibration.md").write_text("Nothing is quantised.\n")
    second = ask(*assemble, cwd=root)
    assert second["verdict"] == "pass", second["audit"]["findings"]
    assert before == {path: path.stat().st_mtime_ns for path in root.glob("runs/**/*")}

    with tarfile.open(root / ask("pack", "up/closed/Example", cwd=root)["archive"]) as archive:
        archive.extractall(root / "received")
    checker = [sys.executable, "-B", "-m", "submission_checker.main", "--version", "v6.1", "--input", root / "received"]
    variables = os.environ | {"PYTHONPATH": str(OFFICIAL / "tools/submission")}
    done = subprocess.run(checker, cwd=root, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    rows = (root / "summary.csv").read_text().splitlines()
    assert len(rows) - 1 == len(second["audit"]["results"]) == (3 if model == "resnet" else 2)

    # The official script truncates the whole log to the same bytes, and gives the same hash.
    ours = next(root.glob("up/closed/Example/results/box/*/S*/accuracy"))
    theirs = root / "whole" / ours.relative_to(root / "up")
    shutil.copytree(root / "runs" / ours.parent.name / "accuracy", theirs)
    script = OFFICIAL / "tools/submission/truncate_accuracy_log.py"
    flags = ["--input", root / "whole", "--submitter", "Example", "--backup", root / "backup"]
    subprocess.run([sys.executable, "-B", script, *flags], check=True, capture_output=True)
    for name in ("mlperf_log_accuracy.json", "accuracy.txt"):
        assert filecmp.cmp(ours / name, theirs / name, shallow=False)


@pytest.mark.parametrize(
    ("line", "flags", "cause"),
    [
        ("*.*.max_query_count = 200", [], "must end INVALID"),
        ("*.Server.min_duration = 60000", [], "effective_min_duration_ms"),
        ("", ["--compliance-test", "TEST06"], "no run of TEST06"),
    ],
)
def test_a_doomed_run_is_stopped_at_its_start(tmp_path, line, flags, cause):
    ask("plan", "llama3.1-8b", "--out", "runs", "--qps", "1", cwd=tmp_path)
    folder = tmp_path / "runs/Server/performance"
    (folder / "user.conf").write_text((folder / "user.conf").read_text() + line + "\n")
    done = make_run("llama3.1-8b", folder, *flags)
    assert done.returncode == 1
    assert cause in done.stderr.splitlines()[-1]
    assert "result_validity" not in (folder / "mlperf_log_detail.txt").read_text()


@pytest.mark.parametrize(
    ("text", "applied"),
    [
        ("*.Server.target_qps = 7\r\n", 7),
        ("*.Server.target_qps=7\n", 1),
        ("*.Server.target_qps = 7 # tuned\n", 1),
        ("#a comment\n*.Server.target_qps = 7\n", 1),
        ("\ufeff*.Server.target_qps = 7\n", 1),
        ("*.Interactive.target_qps = 7\n", 1),
        ("*.*.target_qps = 5\nllama3_1-8b.*.target_qps = 6\n*.Server.target_qps = 7\n", 7),
    ],
)
def test_user_conf_is_read_as_loadgen_reads_it(tmp_path, text, applied):
    sys.path.insert(0, str(Path(__file__).parent))
    import made_up_inference as made_up

    (tmp_path / "user.conf").write_text(text, newline="")
    probe = (
        "import mlperf_loadgen as g; s = g.TestSettings(); s.FromConfig('user.conf', 'llama3_1-8b', 'Server');"
        "print(s.server_target_qps)"
    )
    assert float(subprocess.check_output([sys.executable, "-c", probe], cwd=tmp_path).split()[0]) == applied
    log = made_up.detail_log("llama2-70b-99.9", "Server", effective_target_qps=applied)
    files = made_up.result("r", "llama2-70b-99.9", "Server") | made_up.run("r/performance/run_1", log)
    for path, lines in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(made_up.text(lines))
    shutil.copy(tmp_path / "user.conf", tmp_path / "r")
    named = [each for each in ask("check", "r", cwd=tmp_path)["findings"] if each["rule"] == "user-conf"]
    assert [each["key"] for each in named] == ([] if applied == 7 else [None])
