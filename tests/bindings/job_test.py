"""`mlcomply run` and mllog.install(), around programs that know only mlperf_logging."""

import json
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

import mlcomply
import pytest

PROGRAM = str(Path(mlcomply.__file__).with_name("bin") / "mlcomply")
ABORT = ("--live-check", "abort")

CLEAR = "from mlperf_logging import mllog; mllog.get_mllogger().event('cache_clear', True)"
# Each argument is KEY=JSON. The value null leaves the key out.
TRAIN = """
import json, sys, time
from mlperf_logging import mllog
from mlperf_logging.mllog import constants
log = mllog.get_mllogger()
settings = dict(seed=1234, submission_benchmark="fashion_resnet", submission_division="closed", submission_org="o",
                submission_platform="p", train_samples=60000, eval_samples=10000, global_batch_size=128,
                gradient_accumulation_steps=1, opt_base_learning_rate=0.1, opt_name="sgd")
settings.update((each.split("=")[0], json.loads(each.split("=")[1])) for each in sys.argv[1:])
log.start(constants.INIT_START)
for key, value in settings.items():
    if value is not None:
        log.event(key, value)
log.end("init_stop")
log.start("run_start")
print("first step", flush=True)
time.sleep(settings.get("pause", 0.01))  # A run of 0 ms would get advice.
for key in ("epoch_start", "epoch_stop", "eval_start", "eval_accuracy", "eval_stop"):
    log.event(key, 0.95, {"epoch_num": 1})
log.end("run_stop", metadata={"status": "success"})
"""
WRONG = "train_samples=5 pause=600"
# TRAIN within a guard. The first argument is Python text: the guard's arguments.
GUARDED = """
import sys, mlcomply
with eval(f"mlcomply.ScopedLogger({sys.argv.pop(1)})"):
    import train
"""
# What the frameworks' callbacks do, with neither framework. The argument is Python text: more options.
CALLBACK = """
import sys, time, types
from mlcomply.integrations._options import Options
from mlcomply.integrations._run import Run
options = eval(f"Options('own', rules='own.yaml', ruleset='5.1.0', org='o', platform='p', {sys.argv[1]})")
ranks = types.SimpleNamespace(rank=0, gather=lambda value: [value])
run = Run(options, ranks, {"step_num": 0, "samples_count": 0, "epoch_num": 0})
run.start(lambda: {"seed": 1, "train_samples": 8, "opt_name": "sgd", "gradient_accumulation_steps": 1})
run.begin_step()
run.log_number("train_loss", 0.5, 1)
time.sleep(0.01)
run.progress = {"step_num": 1, "samples_count": 8, "epoch_num": 1}
run.begin_evaluation(8)
run.end_evaluation("loss", {"loss": 0.5})
run.finish()
"""
OWN_RULES = """
benchmark: own
rounds: 5.1.0
rules:
  - {key: train_loss, count: at-least-once}
  - {key: eval_accuracy, count: at-least-once, target: {max: 1}}
"""
# A daemon that has left its parent, its session and its environment behind, and ignores SIGTERM if told to.
DAEMON = """
import os, signal, sys, time
if sys.argv[1:]:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
if pid := os.fork():
    open("daemon", "w").write(str(pid))
else:
    os.setsid()
    os.execve("/bin/sleep", ["sleep", "300"], {} if sys.argv[1:] else os.environ)
"""


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """A Python with neither mlcomply nor the official package."""
    folder = tmp_path_factory.mktemp("bare")
    venv.create(folder, symlinks=True)
    return str(folder / "bin/python")


@pytest.fixture(autouse=True)
def scripts(tmp_path, monkeypatch, bare):
    programs = {"clear": CLEAR, "train": TRAIN, "daemon": DAEMON, "guarded": GUARDED, "callback": CALLBACK}
    for name, text in programs.items():
        (tmp_path / f"{name}.py").write_text(text)
    (tmp_path / "own.yaml").write_text(OWN_RULES)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("PATH", os.path.dirname(bare) + os.pathsep + os.environ["PATH"])
    monkeypatch.setenv("OFFICIAL", sys.executable)


def command(script, *flags):
    return [PROGRAM, "run", *flags, "--", "sh", "-c", script]


def run(script, *flags, **options):
    return subprocess.run(command(script, *flags), capture_output=True, text=True, **options)


def installed(code):
    prelude = "import subprocess, sys\nfrom mlcomply import mllog\n"
    variables = os.environ | {"PYTHONPATH": str(Path(mlcomply.__file__).parents[1])}
    return subprocess.run([sys.executable, "-c", prelude + code], capture_output=True, text=True, env=variables)


def keys(printed):
    return re.findall(r'"key": "(\w+)"', printed)


def daemon_lives():
    stat = Path("/proc", Path("daemon").read_text(), "stat")
    return stat.exists() and ") Z" not in stat.read_text()


@pytest.mark.parametrize("python", ["python", "$OFFICIAL"])
def test_the_records_are_the_official_ones_and_are_judged_as_one_log(python):
    script = f"{python} clear.py && {python} train.py"
    done = run(script, *ABORT)
    official = subprocess.check_output(["sh", "-c", "$OFFICIAL clear.py && $OFFICIAL train.py"], text=True)
    assert re.sub(r"\d{13}", "", done.stdout) == re.sub(r"\d{13}", "", official)
    assert (done.returncode, done.stderr) == (0, "mlcomply: PASS log: demo 1.0.0, fashion_resnet, 21 records\n")


@pytest.mark.parametrize(("mode", "status"), [("off", 0), ("warn", 0), ("abort", 1)])
def test_what_only_the_end_shows(mode, status):
    done = run("python train.py", "--live-check", mode)
    assert (done.returncode, keys(done.stdout)[-1]) == (status, "run_stop")
    assert ("error[missing-key]" in done.stderr and "cache_clear" in done.stderr) == (mode != "off")


def test_an_abort_leaves_no_process_and_loses_no_record():
    done = run(f"python daemon.py stubborn; python train.py {WRONG} | cat >log; echo went on", *ABORT)
    assert (done.returncode, done.stdout, keys(Path("log").read_text())[-1]) == (1, "", "run_start")
    assert "error[wrong-value]: train_samples is 5" in done.stderr
    assert not daemon_lives()


def test_a_missing_seed_is_advice():
    done = run("python clear.py; python train.py seed=null", *ABORT)
    assert (done.returncode, done.stderr.count("advice[missing-seed]")) == (0, 1)


def test_threads_forks_and_signal_handlers_lose_no_record():
    Path("many.py").write_text("""
import os, signal, threading
from mlperf_logging import mllog
def log(count=100):
    for _ in range(count):
        mllog.get_mllogger().event("own", "x" * 70000)
mllog.get_mllogger().logger.handlers[0].setStream(open("many.log", "a"))
signal.signal(signal.SIGUSR1, lambda *_: log(1))
child = os.fork()
threads = [threading.Thread(target=log) for _ in range(3)]
for thread in threads: thread.start()
signal.raise_signal(signal.SIGUSR1)
for thread in threads: thread.join()
if child: os.wait()
""")
    stderr = run("python many.py").stderr
    assert ("602 records" in stderr, "malformed" in stderr) == (True, False)


@pytest.mark.parametrize("silence", ["setLevel(30)", "handlers.clear()", "handlers[0].addFilter(lambda _: False)"])
def test_a_record_that_is_not_written_is_not_judged(silence):
    Path("train.py").write_text(TRAIN.replace("settings = ", f"log.logger.{silence}\nsettings = "))
    done = run("python train.py train_samples=5", *ABORT)
    assert (done.returncode, "nothing was checked" in done.stderr) == (2, True)


@pytest.mark.parametrize("redirect", ["", ">/dev/null"])
def test_records_of_a_configured_file_are_judged_once(redirect):
    configure = "from mlperf_logging import mllog; mllog.config(filename='records'); import clear, train"
    done = run(f'python -c "{configure}" {redirect}', *ABORT)
    assert (done.returncode, done.stderr.count("PASS"), "21 records" in done.stderr) == (0, 1, True)


@pytest.mark.parametrize("python", ["$OFFICIAL -I", "env -i $OFFICIAL", "PYTHONPATH=. $OFFICIAL"])
def test_a_job_that_loses_the_environment_is_judged_all_the_same(python):
    done = run(f"{python} clear.py; {python} train.py", *ABORT)
    assert (done.returncode, done.stderr) == (0, "mlcomply: PASS log: demo 1.0.0, fashion_resnet, 21 records\n")


@pytest.mark.parametrize("argument", ["", 'live_check="off"', 'live_check="abort"', 'file="/dev/stdout"'])
def test_a_helper_and_a_guard_are_judged_as_one_log(argument):
    done = run(f"""python clear.py; python guarded.py '"fashion_resnet", {argument}'""", *ABORT)
    assert (done.returncode, done.stderr) == (0, "mlcomply: PASS log: demo 1.0.0, fashion_resnet, 21 records\n")
    assert len(keys(done.stdout)) == 21


def test_a_helper_may_name_a_benchmark_whose_rules_come_later():
    helper = (
        """python -c 'from mlperf_logging import mllog; mllog.get_mllogger().event("submission_benchmark", "own")'"""
    )
    done = run(f"""python clear.py; {helper}; sleep 1; python callback.py 'live_check="abort"'; touch ended""", *ABORT)
    assert "unknown-benchmark" not in done.stderr
    assert Path("ended").exists()


@pytest.mark.parametrize("flags", [(), ("--rules", "./own.yaml")])
def test_a_callback_brings_its_round_and_its_rules(flags):
    done = run("""python clear.py; python callback.py 'live_check="abort"'""", *ABORT, *flags)
    said = f"mlcomply: PASS log: training 5.1.0, own, {len(keys(done.stdout))} records\n"
    assert (done.returncode, done.stderr) == (0, said)
    assert "the log has no cache_clear" in run("python callback.py ''").stderr


def test_each_guard_of_a_loop_has_its_own_rules():
    script = """python clear.py; python callback.py ''; python clear.py; python guarded.py '"fashion_resnet"'"""
    done = run(script, *ABORT)
    assert re.findall("PASS (.*?),", done.stderr) == ["log: training 5.1.0", "log#2: demo 1.0.0"]


@pytest.mark.parametrize(("job", "guard"), [("abort", "warn"), ("warn", "abort")])
def test_an_error_within_a_guard_is_said_once_and_stops_the_job(job, guard):
    done = run(f"""python guarded.py '"fashion_resnet", live_check="{guard}"' {WRONG}""", "--live-check", job)
    assert (done.returncode, keys(done.stdout)[-1], done.stderr.count("error[")) == (1, "run_start", 1)


def test_a_guards_file_is_judged_apart_from_the_output():
    done = run("""python clear.py; python guarded.py '"fashion_resnet", file="run.log", live_check="abort"'""")
    assert (
        done.returncode,
        "ComplianceError" in done.stderr,
        "run.log holds the same run, but would fail" in done.stderr,
    ) == (1, True, True)


@pytest.mark.parametrize("same_job", [False, True])
def test_what_a_guards_file_holds_counts_once(same_job):
    guard = """import mlcomply; mlcomply.ScopedLogger("fashion_resnet", file="run.log", live_check="off").__enter__()"""
    first = f"""python -c '{guard}; import clear; mlcomply.log("opt_name", "sgd", dict(a=":::MLLOG "))'; """
    if not same_job:
        run(first)
    second = """python guarded.py '"fashion_resnet", file="run.log", if_exists="append"' opt_name=null"""
    done = run(first * same_job + second, *ABORT)
    assert done.returncode == 0
    assert done.stderr.endswith("mlcomply: PASS run.log: demo 1.0.0, fashion_resnet, 21 records\n")


def test_an_exception_within_a_guard_is_shown_and_ends_the_log():
    Path("train.py").write_text(TRAIN.replace("time.sleep", "1 / 0; time.sleep"))
    done = run("""python clear.py; python guarded.py '"fashion_resnet"'""", *ABORT)
    assert (done.returncode, "ZeroDivisionError" in done.stderr) == (1, True)
    assert f"FAIL log: demo 1.0.0, fashion_resnet, {len(keys(done.stdout))} records" in done.stderr


def test_a_guard_of_an_older_line_format_is_judged_by_its_round():
    done = run("""python guarded.py '"resnet", ruleset="0.6.0"' submission_benchmark='"resnet"'""")
    assert "mlcomply: FAIL log: training 0.6.0, resnet" in done.stderr


@pytest.mark.parametrize("inside", [False, True])
def test_the_users_own_path_and_sitecustomize_work(inside):
    Path("own").mkdir()
    Path("own/sitecustomize.py").write_text("print('customized')")
    script = "python clear.py; python train.py; python -c 'import sitecustomize as s; print(s.__file__)'"
    if inside:
        done = run(f"export PYTHONPATH=own:$PYTHONPATH; {script}", *ABORT)
    else:
        done = run(script, *ABORT, env=os.environ | {"PYTHONPATH": "own"})
    assert (done.stdout.count("customized\n"), done.stdout.endswith("own/sitecustomize.py\n")) == (3, True)
    assert done.stderr.startswith("mlcomply: PASS")


def test_a_fork_beside_the_script_gives_its_constants_and_other_modules():
    Path("mlperf_logging/mllog").mkdir(parents=True)
    files = {"__init__": "", "extra": "A = 1", "mllog/__init__": "1 / 0", "mllog/constants": "B = 2"}
    for name, text in files.items():
        Path(f"mlperf_logging/{name}.py").write_text(text)
    code = "from mlperf_logging import extra, mllog; mllog.get_mllogger().event('own', extra.A + mllog.constants.B)"
    done = run(f'python -c "{code}"')
    assert ('"value": 3' in done.stdout, "1 record" in done.stderr) == (True, True)


def test_what_is_not_covered_goes_to_the_official_package_or_is_an_error():
    code = "from mlperf_logging.compliance_checker import mlp_parser; print(mlp_parser.parse_file.__name__)"
    assert run(f"$OFFICIAL -c '{code}'").stdout == "parse_file\n"
    assert "pip install mlperf-logging" in run(f"python -c '{code}'").stderr
    tool = "-m mlperf_logging.compliance_checker --config training_5.1.0/open_common.yaml /dev/null"
    assert "Compliance checks: training_5.1.0/open_common.yaml" in run(f"$OFFICIAL {tool}").stderr
    done = run(f"python {tool}")
    assert (done.returncode, "pip install mlperf-logging" in done.stderr) == (1, True)


def test_the_official_command_lines_need_no_official_package():
    result = Path("org/results/box/fashion_resnet")
    result.mkdir(parents=True)
    Path("org/systems").mkdir()
    Path("org/systems/box.json").write_text('{"division": "closed", "system_name": "Box"}')
    log = run("python clear.py; python train.py").stdout.replace('"epoch_num": 1', '"epoch_num": 3')
    for number in range(5):
        (result / f"result_{number}.txt").write_text(log)
    round_ = "--usage demo --ruleset 1.0.0"
    for tool, status, said in [
        (f"compliance_checker {round_} {result}/result_0.txt", 0, "INFO - SUCCESS"),
        (f"compliance_checker {round_} train.py", 1, "ERROR - FAILED"),
        ("compliance_checker --ruleset 9.9.9 train.py", 2, "no rules"),
        ("compliance_checker absent.txt", 1, "No such file"),
        (f"rcp_checker --rcp_usage demo --rcp_version 1.0.0 {result}", 0, "RCP found, RCP test PASSED"),
        (f"result_summarizer.compute_score {round_} --benchmark_folder {result}", 0, "Final score"),
        ("system_desc_checker org/systems/box.json demo 1.0.0", 0, "checker failed for Box"),
        ("package_checker org demo 1.0.0", 0, "Seed checker failed"),
        ("result_summarizer org demo 1.0.0", 0, "Strong Scaling Scores:"),
        ("repo_checker org training 5.1.0", 0, "ALL CHECKS PASSED."),
    ]:
        done = run(f"python -m mlperf_logging.{tool}", "--live-check", "off")
        assert (done.returncode, said in done.stdout + done.stderr) == (status, True), done
    assert Path("compliance_checker.log").read_text().endswith("ERROR - FAILED\n")
    assert json.loads(Path("summary.json").read_text())[0]["fashion_resnet:GBS"] == 128


@pytest.mark.parametrize("earlier", ["", "import mlperf_logging.mllog"])
def test_install_checks_the_program_and_its_children(earlier):
    done = installed(f"{earlier}\nmllog.install('abort')\nsubprocess.run(['python', 'clear.py'])\nimport train")
    assert (done.returncode, len(keys(done.stdout))) == (0, 21)
    assert done.stderr == "mlcomply: PASS log: demo 1.0.0, fashion_resnet, 21 records\n"


@pytest.mark.parametrize(
    "logging",
    [f"sys.argv[1:] = {WRONG.split()}; import train", f"subprocess.run(['python', 'train.py', *{WRONG.split()}])"],
)
def test_install_aborts_the_program_and_its_children(logging):
    done = installed(f"mllog.install('abort')\nsubprocess.run(['python', 'daemon.py'])\n{logging}")
    assert (done.returncode, keys(done.stdout)[-1], daemon_lives()) == (1, "run_start", False)


def test_install_fails_a_log_at_its_end_and_refuses_a_mistake():
    assert [installed(f"mllog.install('{mode}')\nimport train").returncode for mode in ("warn", "abort")] == [0, 1]
    assert "Error: the live check cannot start" in installed("mllog.install(ruleset='9.9.9')").stderr


def test_install_sees_what_a_guard_prints():
    done = installed("mllog.install('abort')\nsys.argv[1:] = ['\"fashion_resnet\"']\nimport clear, guarded")
    assert (done.returncode, done.stderr) == (0, "mlcomply: PASS log: demo 1.0.0, fashion_resnet, 21 records\n")
