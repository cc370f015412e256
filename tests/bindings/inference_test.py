"""The commands on MLPerf Inference, through the Python package."""

import runpy
import tarfile
from pathlib import Path

import mlcomply
import pytest

MADE_UP = runpy.run_path(str(Path(__file__).parents[1] / "compliance/inference/made_up_inference.py"))


@pytest.fixture
def root(tmp_path: Path) -> Path:
    for name, lines in MADE_UP["files_of_the_pages"]().items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(MADE_UP["text"](lines))
    return tmp_path


def test_check_gives_a_logs_figure(root: Path) -> None:
    report = mlcomply.check(root / "mlperf_log_detail.txt")
    assert isinstance(report, mlcomply.InferenceReport)
    assert (report.passed, report.benchmark, report.value, report.unit) == (True, "resnet", 1000.5, "Queries/s")
    failed = mlcomply.check(root / "mlperf_log_detail.txt", model="rgat")
    assert [finding.rule for finding in failed.findings] == ["sample-count"]
    assert mlcomply.show(root / "mlperf_log_detail.txt").settings["min_duration_ms"] == 600_000


def test_audit_takes_the_official_flags(root: Path) -> None:
    (root / "closed/Org/results/box/whisper/Offline/README.md").write_text("")
    assert not mlcomply.audit(root).passed
    (result,) = mlcomply.audit(root, skip_empty_files_check=True).results
    assert isinstance(result, mlcomply.InferenceResult)
    assert (result.passed, result.score, result.accuracy) == (True, 4040, {"ACCURACY": 97.9})
    for wrong, cause in (("skip_everything", "there is no option"), ("rcp_bypass", "is for training")):
        with pytest.raises(mlcomply.Error, match=cause):
            mlcomply.audit(root, **{wrong: True})


def test_from_a_plan_to_an_archive(root: Path) -> None:
    plan = mlcomply.plan("whisper", scenario="Offline", qps=40, out=root / "plan")
    assert (plan.benchmark, len(plan.runs)) == ("whisper", len(list(root.glob("plan/**/user.conf"))))
    result = root / "closed/Org/results/box/whisper/Offline"
    assert mlcomply.compare(result, root / "mlperf_log_detail.txt").b.benchmark == "resnet"
    assembly = mlcomply.assemble(result / "performance", root / "up/closed/Org", system="box", model="whisper")
    assert (assembly.passed, assembly.audit.usage, len(assembly.logs)) == (False, "inference", 1)
    package = mlcomply.pack(root / "closed/Org", out_dir=root / "up")
    with tarfile.open(package.archive) as archive:
        assert "closed/Org/systems/box.json" in archive.getnames()
    assert mlcomply.audit_round(root).passed
