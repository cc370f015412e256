"""Goes from a plan to a reviewed round through the package's functions."""

import hashlib
import sys
import zipfile
from pathlib import Path

import mlcomply
import pytest

sys.path.append(str(Path(__file__).resolve().parents[1] / "compliance"))
from generated_runs import llama


@pytest.fixture
def jobs(tmp_path):
    folder = tmp_path / "jobs"
    folder.mkdir()
    for index in range(10):
        (folder / f"slurm-{index}.out").write_text(llama(index, submission_status="cloud").text())
    return folder


def test_a_plan_has_the_limit_and_with_logs_the_risk(jobs):
    plan = mlcomply.plan("llama31_8b", 96, ruleset="5.1.0")
    assert (round(plan.limit, 2), plan.risk, plan.settings["opt_adamw_beta_2"]) == (270339.66, None, 0.95)
    assert mlcomply.plan("llama31_8b", 32, jobs).risk == 0
    assert not mlcomply.plan("llama31_8b", 4096).passed
    with pytest.raises(mlcomply.Error, match="no benchmark"):
        mlcomply.plan("llama", 32)


def test_show_and_compare(jobs):
    first, second = jobs / "slurm-0.out", jobs / "slurm-1.out"
    comparison = mlcomply.compare(first, second)
    assert comparison.a == mlcomply.show(first)
    assert (comparison.a.seconds["run"], len(comparison.a.evaluations)) == (900, 15)
    assert comparison.gap["throughput"] == pytest.approx(15)
    assert [each["key"] for each in comparison.differences] == ["seed"]


def test_the_last_of_several_logs_does_not_stand_for_all(jobs):
    (jobs / "slurm-0.out").write_text(llama(opt_name="sgd").text() + llama(1).text())
    for function in (mlcomply.check, mlcomply.show):
        with pytest.raises(mlcomply.Error, match="for each"):
            function(jobs)
    assert mlcomply.show(jobs / "slurm-0.out").settings["opt_name"] == "adamw"
    assert mlcomply.show(f"{jobs}/slurm-0.out#1").settings["opt_name"] == "sgd"


def test_a_result_is_ranked_in_a_round(jobs, tmp_path):
    description = tmp_path / "box.json"
    description.write_text(
        '{"division": "closed", "number_of_nodes": "1", "accelerators_per_node": "8", "accelerator_model_name": "X1"}'
    )
    for path in ("round/A", "own/B"):
        mlcomply.assemble(jobs, tmp_path / path, system_json=description)
    ranking = mlcomply.compare(tmp_path / "own/B/results/box/llama31_8b", tmp_path / "round")
    assert (ranking.of, [each["value"] for each in ranking.results]) == (2, [16.125] * 2)


def test_from_jobs_to_an_archive(jobs, tmp_path):
    organisation = tmp_path / "Org"
    assert not mlcomply.assemble(sorted(jobs.iterdir())[:4], organisation).passed
    assert mlcomply.pack(organisation, password="secret", out_dir=tmp_path).archive is None
    assembly = mlcomply.assemble(jobs, organisation)
    assert (assembly.passed, assembly.audit.results[0].score) == (True, 16.125)
    assert mlcomply.score(assembly.audit.results[0].path, committee_factor=2).score == 32.25
    package = mlcomply.pack(organisation, password="secret", out_dir=tmp_path)
    assert hashlib.sha1(Path(package.archive).read_bytes()).hexdigest() == package.sha1
    for passwords in ({}, {"password": "secret", "password_file": jobs / "slurm-0.out"}):
        with pytest.raises(mlcomply.Error, match="either password or password_file"):
            mlcomply.pack(organisation, out_dir=tmp_path, overwrite=True, **passwords)


def test_a_round_against_an_earlier_one(jobs, tmp_path):
    for path in ("round/A", "round/B", "earlier/A"):
        mlcomply.assemble(jobs, tmp_path / path)
    wanted = {"previous": tmp_path / "earlier", "only": "resubmitted-run,duplicate-run"}
    judged = mlcomply.audit_round(tmp_path / "round", xlsx=tmp_path / "all.xlsx", **wanted)
    assert (judged.passed, [len(audit.findings) for audit in judged.audits]) == (True, [20, 20])
    assert "`B/results/box/llama31_8b/result_9.txt`" in judged.markdown
    assert zipfile.is_zipfile(tmp_path / "all.xlsx")
    assert [each.rule for each in mlcomply.audit(tmp_path / "round/A", **wanted).findings] == ["resubmitted-run"] * 10
