#!/usr/bin/env python3
"""`mlcomply run` around jobs that only print."""

import json
import os
import pathlib
import pty
import random
import re
import signal
import subprocess
import time
import unittest

from made_up_jobs import ABORT, FOREVER, PROGRAM, JobTest, run

MERGED = {"stderr": subprocess.STDOUT}


def verdicts(said):
    return re.findall(r"mlcomply: (PASS|FAIL|INCOMPLETE) (\S+?):", said)


def state_of(pid):
    stat = pathlib.Path(f"/proc/{pid}/stat")
    return stat.read_text().rpartition(") ")[2][0] if stat.exists() else "Z"


def wait_for(condition):
    while not condition():
        time.sleep(0.02)


class OutputTest(JobTest):
    def test_any_bytes_pass_unchanged(self):
        noise = random.Random(1).randbytes(3 << 20)
        (self.root / "noise").write_bytes(noise)
        job = self.start("run", "--", "sh", "-c", "cat noise; cat noise >&2", stderr=subprocess.PIPE)
        out, error = job.communicate()
        self.assertEqual((out, error[: len(noise)]), (noise, noise))

    def test_an_unfinished_line_is_not_held_back(self):
        job = self.start("run", "--", "sh", "-c", f"printf 'step 1 :::ML'; {FOREVER}")
        self.assertEqual(job.stdout.read(12), b"step 1 :::ML")

    def test_a_finding_never_splits_a_record_or_becomes_one(self):
        lines = run(submission_org="SUBMISSION_ORG_PLACEHOLDER")
        self.write(first=[*lines[:6], lines[6][:40]], rest=[lines[6][40:], *lines[7:]])
        done = self.job("cat first; sleep 2; cat rest", **MERGED)
        self.assertIn("advice[placeholder]", done.stdout)
        self.assertEqual([line for line in done.stdout.splitlines(True) if ":::ML" in line], lines)

    def test_the_job_goes_on_when_the_check_dies(self):
        self.write(a=run())
        script = "kill -9 $(pgrep -P $PPID mlcomply); sleep 0.5; cat a"
        for flags, status in (((), 0), (ABORT, 2)):
            done = self.job(script, *flags)
            self.assertEqual((done.returncode, done.stdout), (status, (self.root / "a").read_text()))
            self.assertIn("the live check has failed", done.stderr)

    def test_the_job_goes_on_when_the_check_falls_behind(self):
        self.write(a=run() * 1000)
        script = "judge=$(pgrep -P $PPID mlcomply); kill -STOP $judge; for i in {1..30}; do cat a; done; kill -9 $judge"
        with open(self.root / "out", "w") as out:
            self.job(script, stdout=out)
        self.assertEqual((self.root / "out").stat().st_size, 30 * (self.root / "a").stat().st_size)

    def test_a_daemon_keeps_its_output(self):
        script = "(until [ -e go ]; do sleep 0.1; done; echo late) 2>/dev/null &"
        job = self.start("run", "--", "sh", "-c", script, stderr=subprocess.DEVNULL)
        self.assertEqual(job.wait(), 0)
        (self.root / "go").touch()
        self.assertEqual(job.stdout.read(), b"late\n")

    def test_a_reader_that_leaves_ends_the_writer(self):
        job = self.start("run", "--", "yes", stderr=subprocess.DEVNULL)
        job.stdout.close()
        self.assertEqual(job.wait(), -signal.SIGPIPE)

    def test_an_output_that_cannot_be_written_does_not_pass(self):
        self.write(a=run())
        with open("/dev/full", "w") as full:
            done = self.job("cat a; touch ended", *ABORT, stdout=full)
        self.assertEqual((done.returncode, verdicts(done.stderr)), (1, [("FAIL", "log")]))
        self.assertTrue((self.root / "ended").exists())
        with open("/dev/full", "w") as full:
            self.assertEqual(self.job("echo lost", stdout=full).returncode, 2)


class ProcessTest(JobTest):
    def test_arguments_input_and_status_pass_through(self):
        words = ["", "[a,b]", "--", "--help", "a b", "check", "++"]
        code = "import json, sys; print(json.dumps([sys.argv[1:], input()])); sys.exit(7)"
        done = self.mlcomply("run", "--", "python3", "-c", code, *words, input="in", stdin=None)
        self.assertEqual((done.returncode, json.loads(done.stdout)), (7, [words, "in"]))
        self.assertEqual(self.job("kill -USR1 $$").returncode, -signal.SIGUSR1)

    def test_a_signal_reaches_the_command(self):
        for name in ("TERM", "INT", "HUP", "USR2"):
            code = (
                f"import signal as s; s.pthread_sigmask(0, [s.SIG{name}]); print(flush=True); s.sigwait([s.SIG{name}])"
            )
            job = self.start("run", "--", "python3", "-c", code + "; exit(9)", stderr=subprocess.DEVNULL)
            job.stdout.readline()
            job.send_signal(getattr(signal, "SIG" + name))
            self.assertEqual(job.wait(), 9)

    def test_the_command_dies_with_a_killed_mlcomply(self):
        job = self.start("run", "--", "sh", "-c", f"echo $$; exec {FOREVER}")
        pid = int(job.stdout.readline())
        job.kill()
        wait_for(lambda: state_of(pid) == "Z")

    def test_a_terminal_stays_one_with_its_keys(self):
        (self.root / "typed.py").write_text(
            "import os, time\n"
            "try:\n"
            "    print('ready', os.isatty(1), os.getpid(), os.getppid(), flush=True)\n"
            "    time.sleep(600)\n"
            "except KeyboardInterrupt:\n"
            "    time.sleep(0.5)\n"
            "    exit(9)\n"
        )
        pid, terminal = pty.fork()
        if pid == 0:
            os.chdir(self.root)
            os.execvp("bash", ["bash", "--norc", "-i"])
        with open(terminal, "r+b", buffering=0) as screen:
            screen.write(f"{PROGRAM} run -- python3 typed.py\n".encode())
            pids = next(filter(None, (re.search(rb"ready True (\d+) (\d+)\r\n", line) for line in screen))).groups()
            screen.write(b"\x1a")
            wait_for(lambda: [state_of(int(each)) for each in pids] == ["T", "T"])
            screen.write(b"fg; exit $?\n")
            wait_for(lambda: "T" not in [state_of(int(each)) for each in pids])
            screen.write(b"\x03")
            self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), 9)

    def test_mistakes(self):
        self.write(script=[])
        for arguments, status, said in [
            (["python", "train.py"], 2, "after --"),
            (["--"], 2, "after --"),
            (["--ruleset", "9.9.9", "--", "true"], 2, "no rules"),
            (["--live-check", "stop", "--", "true"], 2, "abort"),
            ([*ABORT, "--stop-on", "divergd", "--", "true"], 2, "diverged"),
            (["--stop-on", "diverged", "--", "true"], 2, "--live-check abort"),
            (["--", "./absent"], 127, "cannot run ./absent"),
            (["--", "./script"], 126, "Permission denied"),
        ]:
            done = self.mlcomply("run", *arguments)
            self.assertEqual((done.returncode, said in done.stderr), (status, True), done.stderr)


class StopTest(JobTest):
    def test_a_doomed_job_is_stopped_with_time_for_its_trap(self):
        self.write(a=run(opt_name="adam")[:15])
        script = f"trap 'sleep 1; echo cleaned' EXIT; (sed 's/^/0: /' a; {FOREVER}) | tee trial.log; echo went on"
        done = self.job(script, *ABORT)
        self.assertEqual((done.returncode, done.stdout.splitlines()[-1]), (1, "cleaned"))
        self.assertRegex(done.stderr.splitlines()[-1], "stopped the job by the rules of demo 1.0.0: opt_name")
        self.assertEqual(done.stderr.count("error[wrong-value]"), 1)

    def test_the_stop_command_is_told_the_cause(self):
        self.write(a=run(opt_name="adam")[:15])
        self.job(f"cat a; {FOREVER}", *ABORT, "--stop-command", 'echo "$MLCOMPLY_RULE" >stopped')
        self.assertEqual((self.root / "stopped").read_text(), "wrong-value\n")

    def test_a_crash_and_a_missed_target_stop_nothing(self):
        self.write(a=run(0)[:18], b=run(1, quality=0.5), c=run(2))
        done = self.job("for trial in a b c; do cat $trial; sleep 0.6; done", *ABORT)
        self.assertEqual(verdicts(done.stderr), [("FAIL", "log"), ("FAIL", "log#2"), ("PASS", "log#3")])
        self.assertEqual((done.returncode, "stopp" in done.stderr), (1, False))

    def test_lines_that_may_be_two_runs_stop_nothing(self):
        self.write(a=[line for pair in zip(run(), run(opt_name="adam", global_batch_size=64)) for line in pair])
        self.assertNotIn("stopp", self.job("cat a; sleep 1", *ABORT).stderr)

    def test_a_quick_retry_is_a_run_of_its_own(self):
        self.write(a=run(age=20)[:15] + run())
        self.assertEqual(verdicts(self.job("cat a", *ABORT).stderr), [("FAIL", "log"), ("PASS", "log#2")])

    def test_stop_on_adds_the_runs_that_are_lost(self):
        for rule, lines in {
            "diverged": run(quality=float("nan")),
            "uncovered-batch": run(global_batch_size=50000),
            "missing-key": run(eval_samples=...),
        }.items():
            self.write(a=lines[:-1])
            left_alone = self.job("cat a; sleep 0.7; echo went on", *ABORT)
            self.assertIn(f"advice[{rule}]", left_alone.stderr)
            self.assertIn("went on", left_alone.stdout)
            self.assertIn(f"for --stop-on {rule}", self.job(f"cat a; {FOREVER}", *ABORT, "--stop-on", rule).stderr)

    def test_one_rank_is_not_failed_for_what_it_lacks(self):
        self.write(part=run(cache_clear=...), missed=run(quality=0.5))
        rank = os.environ | {"SLURM_NTASKS": "8", "SLURM_PROCID": "0", "SLURM_STEP_ID": "0"}
        done = self.job("cat part", *ABORT, env=rank)
        self.assertEqual((done.returncode, verdicts(done.stderr)), (0, [("INCOMPLETE", "log")]))
        self.assertEqual(self.job("cat missed", *ABORT, env=rank).returncode, 1)
        done = self.job("true", *ABORT, env=rank)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        del rank["SLURM_STEP_ID"]
        rank["WORLD_SIZE"] = "8"
        self.assertEqual(self.job("cat part", *ABORT, env=rank).returncode, 1)


class FileTest(JobTest):
    def test_a_run_that_goes_only_to_a_file_is_judged(self):
        self.write(a=run(), b=run(opt_name="adam")[:15])
        self.assertEqual(verdicts(self.job("(cat a; sleep 1.5) >only", *ABORT).stderr), [("PASS", "only")])
        self.assertEqual(self.job(f"(cat b; {FOREVER}) >only", *ABORT).returncode, 1)

    def test_copies_of_a_run_get_one_verdict(self):
        self.write(a=run())
        done = self.job("(cat a; sleep 1.5) | tee whole.log >(grep --line-buffered -v cache_clear >part.log)", *ABORT)
        self.assertEqual((done.returncode, verdicts(done.stderr)), (0, [("PASS", "log")]))
        self.assertIn("part.log holds the same run, but would fail", done.stderr)

    def test_a_cut_copy_is_no_pass(self):
        self.write(a=run())
        done = self.job("cat a; (head -c -30 a; sleep 1.5) >cut.log", *ABORT)
        self.assertEqual((done.returncode, verdicts(done.stderr)), (1, [("FAIL", "cut.log")]))

    def test_what_an_earlier_job_has_written_stops_nothing(self):
        self.write(old_log=run(age=86400, opt_name="adam"), a=run())
        done = self.job("(sleep 1; cat a; sleep 1) | tee -a old.log", *ABORT)
        self.assertEqual((done.returncode, verdicts(done.stderr)), (0, [("PASS", "log")]))
        self.assertIn("old.log also holds an earlier launch", done.stderr)

    def test_a_launch_of_a_moment_ago_stops_nothing(self):
        self.write(old_log=run(age=40, opt_name="adam")[:12], a=run())
        done = self.job("(head -8 a; sleep 2; tail -n +9 a) | tee -a old.log", *ABORT)
        self.assertEqual((done.returncode, verdicts(done.stderr)), (0, [("PASS", "log")]))


if __name__ == "__main__":
    unittest.main()
