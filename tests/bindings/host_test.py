"""The logger never ends or starves the program around it, and loses no record silently."""

import collections
import dataclasses
import decimal
import enum
import fcntl
import json
import os
import pathlib
import signal
import struct
import subprocess
import sys
import termios
import time
import types

import mlcomply
import numpy as np
import pytest
from mlcomply import mllog

# The alarm ends a program that hangs.
PRELUDE = "import multiprocessing, os, signal, sys, time\nsignal.alarm(40)\n"
OPEN = "mlcomply.ScopedLogger('bert', file='run.log', live_check='off')"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


def guard(**options):
    return mlcomply.ScopedLogger("bert", file="run.log", live_check="off", **options)


def parse(text):
    return [json.loads(line.removeprefix(":::MLLOG ")) for line in text.splitlines()]


def records():
    return parse(pathlib.Path("run.log").read_text())


def start(code, **options):
    pathlib.Path("program.py").write_text(PRELUDE + code)
    return subprocess.Popen([sys.executable, "program.py"], text=True, **options)


def run(code, **options):
    program = start(code, stderr=subprocess.PIPE, **options)
    said = program.communicate(timeout=60)[1]
    return program.returncode, said


class Unprintable:
    def __str__(self):
        raise RuntimeError

    def tolist(self):
        raise NotImplementedError


UNPRINTABLE = Unprintable()
CYCLE = [1]
CYCLE.append(CYCLE)
VALUES = [
    (pathlib.Path("a/b"), "a/b"),
    ({"b", "a"}, "{'a', 'b'}"),
    (enum.Enum("Colour", "RED").RED, "Colour.RED"),
    (b"ab\xff", "ab\\xff"),
    (1j, "1j"),
    (range(10**12), "range(0, 1000000000000)"),
    (decimal.Decimal("0.5"), 0.5),
    (collections.deque([1]), [1]),
    (types.MappingProxyType({"a": {1}}), {"a": "{1}"}),
    (dataclasses.make_dataclass("Point", "x")(1), "Point(x=1)"),
    ({(1, 2): 3, pathlib.Path("p"): 4, None: 5}, {"(1, 2)": 3, "p": 4, "null": 5}),
    (np.array([1j]), ["1j"]),
    (np.float32, "<class 'numpy.float32'>"),
    (np.datetime64("2026-01-02"), "2026-01-02"),
    (CYCLE, [1, "..."]),
    (UNPRINTABLE, object.__repr__(UNPRINTABLE)),
    ("a\0:::MLLOG \n", "a\0:::MLLOG \n"),
]
CALLS = {
    "log": mlcomply.log,
    "event": lambda key, value: mllog.get_mllogger().event(key, value),
    "log_step": lambda key, value: mlcomply.log_step(key, value, 1),
    "log_deferred": mlcomply.log_deferred,
}


@pytest.mark.parametrize("call", CALLS)
def test_any_value_is_logged(call):
    values = [each for each in VALUES if call in ("log", "event") or not isinstance(each[0], np.ndarray)]
    with guard():
        for value, _ in values:
            CALLS[call]("own", value)
    assert [each["value"] for each in records()] == [logged for _, logged in values]


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("ruleset", ["5.0.0", "0.6.0"])
def test_any_key_is_logged(call, ruleset):
    keys = ["", "a\0", "\ud83d", 7, ["a"], enum.Enum("Key", {"SEED": "seed"}, type=str).SEED]
    try:
        with guard(ruleset=ruleset):
            for key in keys:
                CALLS[call](key, 1)
    except mlcomply.Error as error:
        assert ruleset == "0.6.0" and "a key is made of letters" in str(error)
    lines = pathlib.Path("run.log").read_text().splitlines()
    assert len(lines) == len(keys) and "seed" in lines[-1]


def test_the_drop_in_alone_logs_any_value_from_any_place():
    code = """
import pathlib
from mlcomply import mllog
mllog.config(root_dir="/a/(b")
mllog.get_mllogger().event("config_filename", pathlib.Path("config.sh"), {(1,): {2}}, stack_offset=99)
"""
    (record,) = parse(start(code, stdout=subprocess.PIPE).communicate()[0])
    assert (record["value"], record["metadata"]["(1,)"]) == ("config.sh", "{2}")


def test_what_is_past_the_limits_of_a_record_is_logged_as_text():
    deep = []
    for _ in range(300):
        deep = [deep]
    endless = []
    for _ in range(100_000):
        endless = [endless]
    values = [[0] * 200_000, dict.fromkeys(map(str, range(200_000))), deep]
    with guard():
        for value in values:
            mlcomply.log("own", value)
        mlcomply.log("own", metadata={"deep": deep})
        mlcomply.log("own", endless)
        mlcomply.log("own", 10**5000)
    found = records()
    assert [json.loads(each["value"]) for each in found[:3]] == values
    assert json.loads(found[3]["metadata"]["text"])["deep"] == deep
    assert "..." in str(found[4]["value"])
    assert int(found[5]["value"], 0) == 10**5000


def test_odd_metadata_steps_and_times_cost_no_record(capfd):
    with pytest.raises(mlcomply.Error, match="its time_ms is noon"), guard():
        mlcomply.log("own", metadata="text")
        mlcomply.log_step("own", 1, 0.5)
        mlcomply.log_deferred("own", np.ones(2), 3)
        mlcomply.log_deferred("own", np.ones(1), "last")
        mlcomply.log("own", time_ms="noon")
    metadata, step, tensor, named, dated = records()
    assert (metadata["metadata"]["metadata"], step["metadata"]["step_num"]) == ("text", 0.5)
    assert (tensor["value"], tensor["metadata"]["step_num"]) == ([1, 1], 3)
    assert (named["value"], named["metadata"]["step_num"]) == ([1], "last")
    assert abs(dated["time_ms"] / 1000 - time.time()) < 600
    assert "noon" in capfd.readouterr().err


@pytest.mark.parametrize("harm", ["", "sys.stdout.close()", "sys.stdout = None", "sys.stdout = object()"])
def test_a_closed_standard_output_spares_the_run(harm):
    reader, writer = os.pipe()
    os.close(reader)
    code = f"""
import mlcomply
with mlcomply.ScopedLogger("bert", live_check="off"):
    {harm or "print('buffered')"}
    mlcomply.log("seed", 1)
    mlcomply.log_step("train_loss", 1, 1)
    open("went on", "w")
"""
    status, said = run(code, stdout=writer)
    os.close(writer)
    assert status != 0 and os.path.exists("went on")
    assert "Error: cannot write the log to standard output: Broken pipe" in said and "lacks 2 records" in said


WORK = f"""
def work():
    import mlcomply
    {OPEN}.__enter__()
    summaries = mlcomply.SummaryWriter("events")
    for step in range(100):
        mlcomply.log_step("train_loss", 0.5, step)
        summaries.add_scalar("the_tag", 0.5, step)
    globals()["kept"] = summaries
"""
CHILDREN = {
    **{
        method: f"p = multiprocessing.get_context('{method}').Process(target=work); p.start(); p.join()"
        for method in ("fork", "forkserver", "spawn")
    },
    "os.fork": "os.wait() if os.fork() else (work(), os._exit(0))",
    "pool": "with multiprocessing.get_context('spawn').Pool(1) as pool: pool.apply(work)",
}


@pytest.mark.parametrize("imported", ["", "import mlcomply"])
@pytest.mark.parametrize("child", CHILDREN)
def test_a_child_that_leaves_its_guard_open_loses_nothing(child, imported):
    assert run(f"{imported}\n{WORK}\nif __name__ == '__main__':\n    {CHILDREN[child]}")[0] == 0
    assert [each["metadata"]["step_num"] for each in records()] == list(range(100))
    assert next(pathlib.Path("events").iterdir()).read_bytes().count(b"the_tag") == 100


def test_a_worker_gets_the_verdict_of_its_open_guard():
    work = WORK.replace("'off'", "'warn'")
    assert "error[missing-key]" in run(f"{work}\n{CHILDREN['fork']}")[1]


def test_a_deleted_log_spares_the_run_and_raises_at_its_end(capfd):
    with pytest.raises(mlcomply.Error, match="run.log was deleted"), guard():
        mlcomply.log("seed", 1)
        os.remove("run.log")
        mlcomply.log("seed", 2)
        assert "run.log was deleted" in capfd.readouterr().err


def test_the_drop_in_reports_a_deleted_file():
    code = "from mlcomply import mllog\nmllog.config(filename='run.log')\nos.remove('run.log')"
    assert "run.log was deleted" in run(code)[1]


@pytest.mark.parametrize("kind", [mlcomply.SummaryWriter, mlcomply.OperatorDump])
def test_a_deleted_probe_file_is_reported(kind):
    with pytest.raises(mlcomply.Error, match="was deleted"), kind("folder"):
        next(pathlib.Path("folder").iterdir()).unlink()


def test_exit_in_c_writes_what_is_queued():
    code = f"""
import ctypes, mlcomply, numpy
{OPEN}.__enter__()
writer = mlcomply.SummaryWriter("events")
values = numpy.arange(1e6)
for step in range(5):
    writer.add_histogram("the_tag", values, step)
    mlcomply.log_step("train_loss", 1, step)
ctypes.CDLL(None).exit(0)
"""
    assert run(code)[0] == 0
    assert len(records()) == next(pathlib.Path("events").iterdir()).read_bytes().count(b"the_tag") == 5


def test_a_summary_that_cannot_be_written_spares_the_run():
    code = """
import mlcomply, resource
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
with mlcomply.SummaryWriter("events") as writer:
    for step in range(200):
        writer.add_scalar("loss", 1, step)
        time.sleep(0.001)
    print("went on", file=sys.stderr)
"""
    status, said = run(code)
    assert status == 1 and said.count("mlcomply: cannot write") == 1 and "went on" in said


@pytest.mark.parametrize(
    "opening", [OPEN + ".__enter__()", "mlcomply.SummaryWriter('events')", "mlcomply.mllog.install()"]
)
def test_no_thread_of_ours_takes_a_signal(opening):
    code = f"""
import mlcomply, mlcomply.mllog
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # So that a new thread has not run yet.
kept = {opening}
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
os.kill(os.getpid(), signal.SIGTERM)
time.sleep(0.02)
signal.sigwait([signal.SIGTERM])
"""
    assert [run(code.replace("'run.log'", "'/dev/null'"))[0] for _ in range(3)] == [0] * 3


def wait_until_full(pipe):
    """Until the writer has added nothing for a while."""
    sizes = [0]
    while not sizes[-1] or sizes[-10:] != sizes[-1:] * 10:
        time.sleep(0.03)
        sizes.append(struct.unpack("i", fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)))[0])


FLOODS = ["mlcomply.log('own', step)", "mlcomply.log('own', [step] * 3000)", "mlcomply.log_step('own', step, step)"]


@pytest.mark.parametrize("call", FLOODS)
def test_a_handler_runs_and_logs_while_a_call_waits_for_a_full_pipe(call):
    count = 10000 if "log_step" in call else 600
    code = f"""
import mlcomply
signal.signal(signal.SIGUSR1, lambda *_: (mlcomply.log("handler"), print("handled", file=sys.stderr, flush=True)))
with mlcomply.ScopedLogger("bert", live_check="off"):
    for step in range({count}):
        {call}
"""
    with start(code, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as program:
        wait_until_full(program.stdout)
        program.send_signal(signal.SIGUSR1)
        assert program.stderr.readline() == "handled\n"
        found = parse(program.stdout.read())
    assert program.returncode == 0
    assert collections.Counter(each["key"] for each in found) == {"own": count, "handler": 1}


@pytest.mark.parametrize("call", FLOODS)
def test_a_signal_ends_a_program_whose_reader_has_stopped(call):
    code = f"""
import itertools, mlcomply
signal.signal(signal.SIGTERM, lambda *_: sys.exit(7))
with mlcomply.ScopedLogger("bert", live_check="off"):
    mlcomply.log("run_start")
    for step in itertools.count():
        {call}
"""
    with start(code, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as program:
        wait_until_full(program.stdout)
        program.terminate()
        assert program.wait(timeout=60) == 7
        assert "its reader has stopped reading" in program.stderr.read()


def test_an_exception_ends_a_program_whose_reader_has_stopped():
    code = """
import mlcomply
mlcomply._guard._READER_WAIT_AFTER_FAILURE_S = 0.1
with mlcomply.ScopedLogger("bert", live_check="off"):
    mlcomply.log("run_start")
    for size in (4096, 1):
        with open("/dev/stdout", "wb", buffering=0) as pipe:
            os.set_blocking(pipe.fileno(), False)
            while pipe.write(b"\\n" * size):
                pass
    raise KeyError("the cause")
"""
    with start(code, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as program:
        assert program.wait(timeout=60) == 1
        said = program.stderr.read()
    assert "its reader has stopped reading" in said and "the cause" in said


@pytest.mark.parametrize(("error", "limited"), [(KeyError(), True), (SystemExit(3), True), (SystemExit(0), False)])
def test_a_failure_outside_the_run_limits_the_wait_for_devices(error, limited, monkeypatch):
    calls = []
    with pytest.raises(type(error)), guard() as opened:
        monkeypatch.setattr(opened.library, "mlcomply_python_limit_wait_at_close", lambda: calls.append(1))
        raise error
    assert bool(calls) == limited


@pytest.mark.parametrize("call", FLOODS[::2])
def test_kill_9_cuts_no_line_of_a_flood(call):
    code = f"import itertools, mlcomply\nwith {OPEN}:\n    for step in itertools.count(): {call}"
    log = pathlib.Path("run.log")
    for _ in range(3):
        with start(code) as program:
            while program.poll() is None and not (log.exists() and log.stat().st_size > 2 << 20):
                time.sleep(0.001)
            program.kill()
        steps = [each["value"] for each in records()]
        assert log.read_bytes().endswith(b"\n") and steps == list(range(len(steps)))
        log.unlink()
