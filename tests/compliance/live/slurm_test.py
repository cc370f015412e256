"""Jobs on two real Slurm nodes. It runs inside cluster.sh, with PACKAGE naming the folder of the Python package."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

assert os.environ.get("IN_CLUSTER") == "1", "these tests cancel all of your jobs; run them with `tools/test slurm`"
HERE = Path(__file__).parent
PROGRAM = os.environ["PACKAGE"] + "/mlcomply/bin/mlcomply"
ABORT = [PROGRAM, "run", "--live-check", "abort", "--"]
WATCH = [PROGRAM, "watch", "--live-check", "abort", "--format", "json"]
# It prints the settings of a run, with the optimizer that its argument names, and then pretends to train.
SETTINGS = """
import sys, time
from mlcomply import mllog
log = mllog.get_mllogger()
optimizer, seconds, *age = sys.argv[1:]
when = {"time_ms": int(time.time() - float(age[0])) * 1000} if age else {}
log.event("submission_benchmark", "fashion_resnet", **when)
log.event("submission_division", "closed", **when)
log.event("opt_name", optimizer, **when)
log.start("run_start", **when)
time.sleep(float(seconds))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHON", sys.executable)
    monkeypatch.setenv("PYTHONPATH", os.environ["PACKAGE"])
    monkeypatch.setenv("TRAINER", str(HERE / "trainer.py"))
    Path("settings.py").write_text(SETTINGS)
    yield
    subprocess.run(["scancel", "--me"], check=True)
    wait_for(lambda: not subprocess.check_output(["squeue", "--noheader"]))


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def run(*command):
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=3600)


def submit(script, *flags):
    return subprocess.check_output(["sbatch", "--parsable", *flags, "--wrap", script], text=True).strip()


def state_of(job):
    return subprocess.check_output(["squeue", "-h", "-r", "-t", "all", "-j", job, "-o", "%T"], text=True).strip()


def job_of(printed):
    return re.search(r"Submitted batch job (\d+)", printed)[1]


def test_a_wrong_hyperparameter_cancels_the_job_on_both_nodes():
    done = run(*ABORT, "sbatch", HERE / "run.sub", "--optimizer", "adam")
    assert done.returncode == 1
    assert re.search(r"stopped job \d+ by the rules of demo 1.0.0: opt_name", done.stderr)
    assert state_of(job_of(done.stdout)) == "CANCELLED"
    assert run("pgrep", "-f", "live/trainer.py").stdout == ""
    assert "Beginning trial 2" not in next(Path().glob("slurm-*.out")).read_text()


def test_a_good_job_passes_three_times_and_is_assembled_from_its_one_output():
    done = run(*ABORT, "sbatch", HERE / "run.sub")
    assert (done.returncode, done.stderr.count("mlcomply: PASS")) == (0, 3), done.stderr
    assert state_of(job_of(done.stdout)) == "COMPLETED"
    output = next(Path().glob("slurm-*.out"))
    run(PROGRAM, "assemble", "--out", "org", "--system", "nodes", output)
    logs = sorted(Path("org/results/nodes/fashion_resnet").glob("result_*.txt"))
    assert [log.read_bytes() for log in logs] == [log.read_bytes() for log in sorted(Path().glob("trial_*.log"))]
    assert len(logs) == 3
    assert run(PROGRAM, "check", *logs).returncode == 0


@pytest.mark.parametrize(
    "launch", ["{abort} srun $PYTHON settings.py adam 600", "srun {abort} $PYTHON settings.py adam 600"]
)
def test_inside_a_batch_script_it_cancels_the_whole_job(launch):
    job = submit(launch.format(abort=" ".join(ABORT)) + "; sleep 5; touch next_trial", "--nodes", "2")
    wait_for(lambda: state_of(job) == "CANCELLED")
    assert not Path("next_trial").exists()
    assert "stopping the job by the rules" in Path(f"slurm-{job}.out").read_text()


def test_only_the_doomed_task_of_an_array_is_cancelled():
    job = submit("$PYTHON settings.py $([ $SLURM_ARRAY_TASK_ID = 3 ] && echo adam || echo sgd) 10", "--array", "1-3")
    assert run(*WATCH, "--job", job).returncode == 1
    assert [state_of(f"{job}_{task}") for task in (1, 2, 3)] == ["COMPLETED", "COMPLETED", "CANCELLED"]


def test_jobs_that_share_a_file_are_left_alone():
    flags = ("--output", "both.out", "--open-mode", "append")
    jobs = [submit("$PYTHON settings.py adam 15", *flags), submit("sleep 15", *flags)]
    assert "another job also writes" in run(*WATCH, "--me").stderr
    assert [state_of(job) for job in jobs] == ["COMPLETED", "COMPLETED"]


@pytest.mark.parametrize("name", ["fixed.out", "slurm-%j.out"])
def test_what_an_earlier_job_has_left_in_the_file_stops_nothing(name):
    job = submit("$PYTHON settings.py sgd 8", "--output", name, "--open-mode", "append", "--begin", "now+4")
    Path(name.replace("%j", job)).write_text(run(sys.executable, "settings.py", "adam", "0").stdout)
    Path("settings.py").write_text(SETTINGS.replace('log.start("run_start")', ""))
    run(*WATCH, "--job", job)
    assert state_of(job) == "COMPLETED"


def test_a_requeued_job_is_followed_into_its_second_start():
    job = submit('$PYTHON settings.py $([ -z "$SLURM_RESTART_COUNT" ] && echo sgd || echo adam) 600')
    with subprocess.Popen([*WATCH, "--job", job], stdout=subprocess.PIPE, text=True) as watch:
        assert any(json.loads(line)["state"] == "running" for line in watch.stdout)
        requeue(job)
        watch.communicate(timeout=300)
    assert (watch.returncode, state_of(job)) == (1, "CANCELLED")


def requeue(job):
    subprocess.run(["scontrol", "requeue", job], check=True)
    wait_for(lambda: state_of(job) == "PENDING")
    subprocess.run(["scontrol", "update", f"JobId={job}", "StartTime=now"], check=True)


def test_a_job_that_was_corrected_and_requeued_goes_on():
    script = 'if [ -z "$SLURM_RESTART_COUNT" ]; then $PYTHON settings.py adam 600; else sleep 10; fi'
    job = submit(script, "--open-mode", "append")
    wait_for(lambda: any("run_start" in each.read_text() for each in Path().glob("slurm-*.out")))
    time.sleep(2)
    requeue(job)
    run(*WATCH, "--job", job)
    assert state_of(job) == "COMPLETED"


def test_a_requeued_job_is_not_silent_while_it_waits():
    job = submit("$PYTHON settings.py sgd 600 10780")
    wait_for(lambda: any("run_start" in each.read_text() for each in Path().glob("slurm-*.out")))
    with subprocess.Popen([*WATCH, "--stop-on", "silent-run", "--job", job], stdout=subprocess.PIPE) as watch:
        assert json.loads(watch.stdout.readline())["seconds_since_record"] > 10700
        subprocess.run(["scontrol", "requeuehold", job], check=True)
        time.sleep(25)
        watch.kill()
    assert state_of(job) == "PENDING"


def test_a_job_that_still_has_its_fault_is_cancelled_again():
    other, job = submit("sleep 600"), submit("$PYTHON settings.py adam 600")
    with subprocess.Popen([*WATCH, "--job", job, "--job", other], stdout=subprocess.DEVNULL) as watch:
        wait_for(lambda: state_of(job) == "CANCELLED")
        time.sleep(7)
        requeue(job)
        wait_for(lambda: state_of(job) == "CANCELLED", 200)
        watch.kill()


def test_ending_mlcomply_leaves_the_job_alone():
    command = [*ABORT, "sbatch", "--wrap", "sleep 600"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        job = job_of(process.stdout.readline())
        wait_for(lambda: state_of(job) == "RUNNING")
        os.killpg(process.pid, signal.SIGINT)
    time.sleep(1)
    assert state_of(job) == "RUNNING"
