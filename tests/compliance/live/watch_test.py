#!/usr/bin/env python3
"""`mlcomply watch` and `check --follow` on files. slurm_test.py has the jobs."""

import json
import os
import pty
import subprocess
import unittest

from made_up_jobs import ABORT, PROGRAM, JobTest, run


class WatchTest(JobTest):
    def rows(self, *arguments):
        done = self.mlcomply("watch", "--once", "--format", "json", *arguments)
        return done.returncode, {
            os.path.basename(row["path"]): row for row in map(json.loads, done.stdout.splitlines())
        }

    def test_each_job_has_a_row(self):
        self.write(
            done_out=run(0, quality=0.5) + run(1),
            running_out=run(age=2)[:-4],
            starting_out=run()[:5],
            silent_out=run(age=86400)[:-4],
            doomed_out=run(opt_name="adam")[:-4],
            notes_txt=["No records.\n"],
        )
        status, rows = self.rows(".")
        self.assertEqual(status, 1)
        self.assertEqual(
            {name: (row["state"], row["run"], row["verdict"]) for name, row in rows.items()},
            {
                "done.out": ("finished", 2, "pass"),
                "running.out": ("running", 1, "pass"),
                "starting.out": ("starting", 1, "pass"),
                "silent.out": ("silent", 1, "pass"),
                "doomed.out": ("running", 1, "fail"),
            },
        )
        self.assertEqual(rows["done.out"]["earlier_runs"], {"passed": 0, "failed": 1})
        self.assertEqual([each["rule"] for each in rows["silent.out"]["findings"]], ["silent-run"])
        self.assertIn("ok so far, but silent-run", self.mlcomply("watch", "--once", "silent.out").stdout)
        running = rows["running.out"]
        self.assertEqual((running["quality"], running["progress"], running["throughput"]), (0.5, 1, 1))
        self.assertLess(running["seconds_left"], running["expected_progress"])

    def test_nothing_to_watch_is_no_pass(self):
        self.assertEqual([self.rows(path)[0] for path in (".", "absent.out")], [2, 2])

    def test_new_files_appear_and_only_changes_are_printed(self):
        self.write(a_out=run())
        watch = self.start("watch", "--format", "json", ".")
        self.assertEqual(json.loads(watch.stdout.readline())["path"], "./a.out")
        self.write(b_out=run())
        self.assertEqual(json.loads(watch.stdout.readline())["path"], "./b.out")

    def test_only_abort_stops_and_only_the_job_with_the_fault(self):
        self.write(good_out=run()[:-4], bad_out=run(opt_name="adam")[:-4], silent_out=run(age=86400)[:-4])
        self.write(ended_out=run(age=86400, opt_name="adam"), died_out=run(age=86400, opt_name="adam")[:-4])
        stop = ("--stop-command", 'echo "$MLCOMPLY_LOG" >>stopped')
        self.rows(*ABORT, *stop, ".")
        self.assertEqual((self.root / "stopped").read_text(), "./bad.out\n")
        self.rows(*ABORT, *stop, "--stop-on", "silent-run", "silent.out", "good.out")
        self.assertEqual((self.root / "stopped").read_text(), "./bad.out\nsilent.out\n")

    def test_a_terminal_gets_one_table_that_is_redrawn(self):
        self.write(a_out=run()[:-4])
        terminal, screen = pty.openpty()
        with subprocess.Popen([PROGRAM, "watch", "."], cwd=self.root, stdout=screen) as watch:
            shown = b""
            while shown.count(b"ok so far") < 2:
                shown += os.read(terminal, 4096)
            watch.kill()
        self.assertIn(b"\033[2F", shown)


class FollowTest(JobTest):
    def test_each_run_gets_a_verdict(self):
        self.write(job_out=run(0, quality=0.5) + run(1))
        done = self.mlcomply("check", "--follow", "--idle", "0.3", "--format", "json", "job.out")
        answers = [(each["path"], each["verdict"]) for each in map(json.loads, done.stdout.splitlines())]
        self.assertEqual((done.returncode, answers), (1, [("job.out", "fail"), ("job.out#2", "pass")]))

    def test_only_a_dooming_setting_ends_the_wait_at_once(self):
        self.write(job_out=run(0, quality=0.5))
        follow = self.start("check", "--follow", "job.out", stderr=subprocess.DEVNULL)
        self.assertRaises(subprocess.TimeoutExpired, follow.wait, 3)
        with open(self.root / "job.out", "a") as log:
            log.writelines(run(1, opt_name="adam")[:15])
        self.assertEqual(follow.wait(), 1)


if __name__ == "__main__":
    unittest.main()
