"""The package's own interface."""

import json
import os
import subprocess
import sys

import mlcomply
import numpy as np
import pytest
from mlcomply import mllog


def records(path):
    return [json.loads(line.removeprefix(":::MLLOG ")) for line in path.read_text().splitlines()]


def keys(path):
    return [each["key"] for each in records(path)]


def python(code, folder, **variables):
    return subprocess.Popen(
        [sys.executable, "-c", "import mlcomply, os\nfrom mlcomply import mllog\n" + code],
        cwd=folder,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        text=True,
    )


@pytest.fixture
def path(tmp_path):
    return tmp_path / "result_0.txt"


def test_without_a_guard_nothing_is_looked_at(path):
    with mlcomply.ScopedLogger("no such model", enabled=False, file=path):
        mlcomply.log("a", object())
        mlcomply.log_step("a", None, 0)
        mlcomply.log_deferred("a", None)
        assert not mlcomply.enabled()
    assert not path.exists()


def test_records_have_their_kinds_values_and_places(path):
    with mlcomply.ScopedLogger("bert", file=path, live_check="off"):
        mlcomply.log("run_start")
        mlcomply.end("own", np.arange(2), {"flag": np.bool_(True)})
        mlcomply.log_step("train_loss", np.float32(0.5), np.int64(7))
        for step in range(4):
            mlcomply.log_deferred("count", np.arange(9, dtype=np.int16)[step + 5 : step + 6], step, every_n=2)
    found = records(path)
    assert [(each["event_type"][-3:], each["value"]) for each in found] == [
        ("ART", None),
        ("END", [0, 1]),
        ("IME", 0.5),
        ("IME", 5),
        ("IME", 7),
    ]
    assert {each["metadata"]["file"] for each in found} == {__file__}
    assert (found[1]["metadata"]["flag"], found[2]["metadata"]["step_num"]) == (True, 7)


def test_an_abort_raises_at_the_record_and_ends_the_log(path):
    with (
        pytest.raises(mlcomply.ComplianceError, match="train_samples is 5"),
        mlcomply.ScopedLogger("fashion_resnet", file=path, live_check="abort"),
    ):
        mlcomply.log("submission_benchmark", "fashion_resnet")
        mlcomply.log("submission_division", "closed")
        for key in ("init_start", "init_stop", "run_start"):
            mlcomply.log(key)
        mlcomply.log("train_samples", 5)
        mlcomply.log("not reached")
    assert keys(path)[-2:] == ["train_samples", "run_stop"]


def test_a_full_disk_spares_the_run_and_raises_at_its_end():
    reached = False
    with (
        pytest.raises(mlcomply.Error, match="No space"),
        mlcomply.ScopedLogger("bert", file="/dev/full", live_check="off"),
    ):
        mlcomply.log("seed", 1)
        reached = True
    assert reached


def test_a_refused_record_is_told_and_raises_at_the_end(path, capfd):
    with (
        pytest.raises(mlcomply.Error, match="needs the step"),
        mlcomply.ScopedLogger("bert", file=path, live_check="off"),
    ):
        mlcomply.log_deferred("train_loss", np.ones(1), every_n=2)
        mlcomply.log("seed", 1)
    assert keys(path) == ["seed"]
    assert "is not logged" in capfd.readouterr().err


def test_mistakes_are_errors_with_a_cure(path):
    path.write_text("an earlier run\n")
    for model, settings, cure in [
        ("bret", {}, "choose one of"),
        ("bert", {"file": path}, "already exists"),
        ("bert", {"live_check": "x"}, "warn"),
    ]:
        with pytest.raises(mlcomply.Error, match=cure):
            mlcomply.ScopedLogger(model, **settings).__enter__()
    with pytest.raises(mlcomply.Error, match="cannot read it"):
        mlcomply.check(path.with_name("absent"))
    assert path.read_text() == "an earlier run\n"


def test_the_drop_in_writes_each_record_once_in_a_guard(path):
    code = f"""
mllog.config(filename='other.txt')
mllog.config(filename='{path.name}')
with mlcomply.ScopedLogger('bert', file='{path.name}', if_exists='append', live_check='off'):
    mllog.get_mllogger().start('a', 1e-5, {{'b': 'é'}}, namespace='n', time_ms=12)
"""
    assert python(code, path.parent, SLURM_PROCID="1").communicate()[0] == path.read_text() == ""
    printed = python(code, path.parent, SLURM_PROCID="1", RANK="0").communicate()[0]
    assert printed == path.read_text() == path.with_name("other.txt").read_text()
    assert keys(path) == ["a"]


def test_a_forked_child_and_an_open_guard_lose_nothing(path):
    code = f"""
mlcomply.ScopedLogger('bert', file='{path.name}', live_check='off').__enter__()
mlcomply.log_step('before', 1, 0)
if os.fork() == 0:
    mlcomply.log_step('child', 1, 0)
    os._exit(0)
os.wait()
mlcomply.log_step('after', 1, 0)
"""
    assert python(code, path.parent).wait() == 0
    assert sorted(keys(path)) == ["after", "before", "child"]


def test_ranks_that_share_a_file_tear_no_line(path):
    code = f"""
with mlcomply.ScopedLogger('bert', file='{path.name}', if_exists='append', all_ranks=True, live_check='off'):
    for step in range(3000):
        mlcomply.log_step('loss', mlcomply.rank(), step)
        if step % 50 == 0:
            mlcomply.log('long', 'x' * 20000)
"""
    assert [
        each.wait() for each in [python(code, path.parent, OMPI_COMM_WORLD_RANK=str(rank)) for rank in range(4)]
    ] == [0] * 4
    found = [json.loads(line[9:]) for line in path.read_text().splitlines() if line]
    assert len({(each["value"], each["metadata"]["step_num"]) for each in found if each["key"] == "loss"}) == 12000
    assert len(found) == 12240


def test_verdicts_are_data(tmp_path):
    path = tmp_path / "results/box/fashion_resnet/result_0.txt"
    path.parent.mkdir(parents=True)
    with mlcomply.ScopedLogger("fashion_resnet", file=path, live_check="off"):
        mllog.get_mllogger().event("submission_benchmark", "fashion_resnet")
    report = mlcomply.check(path)
    assert (report.passed, report.usage, report.records, report.findings[0].rule) == (False, "demo", 1, "missing-key")
    assert mlcomply.check(path, partial=True).passed
    assert (mlcomply.score(path.parent).minutes, mlcomply.score(path.parent).provisional) == (None, True)
    audit = mlcomply.audit(tmp_path, rcp_bypass=True)
    assert (audit.passed, audit.results[0].system, audit.json["waivers"][0]["flag"]) == (False, "box", "rcp-bypass")


def test_a_record_takes_the_time_that_it_is_given(path):
    with mlcomply.ScopedLogger("bert", file=path, live_check="off"):
        for time_ms, call in enumerate((mlcomply.log, mlcomply.start, mlcomply.end)):
            call("own", time_ms=time_ms)
    assert [each["time_ms"] for each in records(path)] == [0, 1, 2]


@pytest.mark.parametrize(
    ("variables", "rank"),
    [
        ({"LOCAL_RANK": "1"}, 1),
        ({"LOCAL_RANK": "1", "SLURM_PROCID": "0"}, 1),
        ({"LOCAL_RANK": "0", "SLURM_PROCID": "8"}, 8),
        ({"LOCAL_RANK": "1", "RANK": "0"}, 1),
        ({"LOCAL_RANK": "0", "NODE_RANK": "1"}, 1),
        ({"LOCAL_RANK": "2", "GROUP_RANK": "1", "LOCAL_WORLD_SIZE": "8"}, 10),
        ({"LOCAL_RANK": "-1"}, 0),
    ],
)
def test_the_rank_follows_the_launcher(variables, rank, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert mlcomply.rank() == rank
