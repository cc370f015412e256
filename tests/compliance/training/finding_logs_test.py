#!/usr/bin/env python3
"""Logs are found as jobs leave them, and whatever is skipped is named."""

import bz2
import gzip
import io
import lzma
import os
import struct
import tarfile
import unittest
import zipfile

from generated_runs import RESULT, FolderTest, llama

FAILING = llama(opt_name="sgd")


def archived(kind):
    data, buffer = llama().text().encode(), io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr("a.log", data)
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
            member = tarfile.TarInfo("a.log")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


class CheckTest(FolderTest):
    def paths(self, command):
        return [each["path"] for each in self.run_program(command + " --format json").objects()]

    def test_job_outputs_are_found_under_any_name(self):
        names = ["job.o17", "job.weird", "rank0/stdout", "slurm-9.out", "slurm-10.OUT", "train.log.1"]
        for name in names:
            self.write("d/" + name, "srun: starting\n" + llama().text())
        self.write("d/x.out.gz", gzip.compress(llama().text().encode()))
        for name, content in {
            "a.err": "oops\n",
            "m.pt": archived("zip"),
            "README.md": llama(),
            "b.bin": b"\0\1" * 9,
        }.items():
            self.write("d/" + name, content)
        self.assertEqual(self.paths("check d"), [f"d/{name}" for name in [*names, "x.out.gz"]])
        answer = self.run_program("check d")
        self.assertEqual(answer.status, 0)
        self.assert_has(
            answer.out, "7 logs: 7 passed, 0 failed; 4 paths skipped: 2 without records, 1 packed, 1 by name"
        )
        self.assert_has(answer.err, "d/a.err", "d/m.pt", "d/README.md", "d/b.bin")

    def test_links_are_followed_and_each_folder_is_entered_once(self):
        self.write("d/z/result_0.txt", llama())
        self.write("elsewhere/result_0.txt", FAILING)
        for link, target in {"d/a": "z", "d/linked": "../elsewhere", "d/z/up": ".."}.items():
            (self.root / link).symlink_to(target)
        self.assertEqual(self.paths("check d"), ["d/linked/result_0.txt", "d/z/result_0.txt"])
        answer = self.run_program("check d")
        self.assertEqual(answer.status, 1)
        self.assert_has(answer.err, "d/a: it is the same folder as d/z", "d/z/up: it is the same folder as d")

    def test_what_may_be_a_log_and_cannot_be_read_is_no_pass(self):
        spoilers = {
            "no regular file": os.mkfifo,
            "leads nowhere": lambda path: path.symlink_to("gone"),
            "in a circle": lambda path: path.symlink_to(path.name),
        }
        for number, (cause, make) in enumerate(spoilers.items()):
            for pattern in ("result_{}.txt", "slurm-{}.out"):
                folder = f"{number}{pattern[0]}"
                self.write(f"{folder}/{pattern.format(0)}", llama())
                make(self.root / folder / pattern.format(1))
                answer = self.run_program(f"check --quiet {folder}")
                self.assertEqual(answer.status, 2)
                self.assert_has(answer.err, pattern.format(1), cause)
                self.assertIn("1 not checked", answer.out)

    def test_a_folder_that_cannot_be_read_is_named_and_the_rest_is_checked(self):
        self.write_submission()
        self.write("Org/results/box/result_0.txt", llama())
        for mode in (0, 0o444):
            (self.root / RESULT).chmod(mode)
            answer = self.run_program("check Org", unprivileged=True)
            (self.root / RESULT).chmod(0o755)
            self.assertEqual(answer.status, 2)
            self.assert_has(answer.err, RESULT, "Permission denied")
            self.assertIn("PASS Org/results/box/result_0.txt", answer.out)

    def test_hidden_copies_are_skipped_and_counted(self):
        self.write("d/result_0.txt", llama())
        self.write("d/.ipynb_checkpoints/result_0-checkpoint.txt", FAILING)
        answer = self.run_program("check --quiet d")
        self.assertEqual(answer.status, 0)
        self.assertIn("1 path skipped: 1 hidden", answer.out)
        self.assertIn("1 hidden", self.run_program("check --quiet --format json d").err)
        self.assertEqual(self.run_program("check d/.ipynb_checkpoints").status, 1)

    def test_records_beside_result_files_are_named(self):
        self.write("d/result_0.txt", llama())
        self.write("d/slurm-1.out", FAILING)
        self.assertIn("skipped d/slurm-1.out: it has records", self.run_program("check d").err)

    def test_power_logs_are_no_runs(self):
        self.write("d/a.out", llama())
        self.write("d/power/a/node_0.txt", llama().change("init_start", key="power_measurement_start").text(2))
        self.assertEqual(self.paths("check d"), ["d/a.out"])

    def test_a_compression_that_is_not_read_is_named(self):
        data = llama().text().encode()
        packings = {
            "xz": lzma.compress(data),
            "bzip2": bz2.compress(data),
            "zstd": b"\x28\xb5\x2f\xfd" + data,
            "gzip twice": gzip.compress(gzip.compress(data)),
            "zip archive": archived("zip"),
            "tar archive": archived("tar"),
        }
        self.write("d/a.log", llama())
        for name, packed in packings.items():
            self.write("d/b.log.xz", packed)
            self.write("run.log", packed)
            for command in ("check run.log", "check d", "score d"):
                answer = self.run_program(command)
                self.assertNotEqual(answer.status, 0, command)
                self.assertIn(name, answer.err + answer.out)

    def test_a_name_cannot_give_a_workflow_command(self):
        self.write("d/##[error]a.log", llama())
        self.write("d/##[group]b.log", "")
        for form in ("text", "github", "json"):
            answer = self.run_program(f"check d ##[warning]absent --format {form}")
            self.assertNotIn("##[", answer.out + answer.err)
        self.assertEqual(self.paths("check d"), ["d/##[error]a.log"])


class ScoreTest(FolderTest):
    def test_job_outputs_give_the_score_of_result_files(self):
        for pattern in ("a/result_{}.txt", "b/seed_{}.out", "c/run_{}/stdout.log"):
            self.write_runs(pattern)
            judged = self.judge("score " + pattern[0])
            self.assert_clean(judged)
            self.assertAlmostEqual(judged["score"], 16.125)

    def test_crashed_jobs_and_copies_are_left_out_and_named(self):
        self.write_runs("d/slurm-{}.out")
        self.write("d/slurm-20.out", llama(20).text(40))
        self.write("d/slurm-21.out", "CUDA error\n")
        self.write("d/slurm-1.out.gz", gzip.compress(llama(1).text().encode()))
        (self.root / "d/latest.out").symlink_to("slurm-9.out")
        judged = self.judge("score d")
        self.assertEqual(self.only(judged, "unfinished-run")["file"], "d/slurm-20.out")
        self.assertAlmostEqual(judged["score"], 16.125)
        self.assert_has(self.run_program("score d").err, "slurm-21.out", "slurm-1.out.gz", "latest.out")

    def test_an_unfinished_result_file_is_a_failed_run(self):
        self.write_runs("d/result_{}.txt")
        self.write("d/result_3.txt", llama(3).text(40))
        self.assertEqual(self.judge("score d")["runs"][3]["fate"], "not-compliant")

    def test_mixed_runs_are_refused_unless_the_official_tools_score_them(self):
        others = {"submission_benchmark": "flux1", "submission_platform": "rack", "submission_division": "open"}
        for pattern in ("a/result_{}.txt", "b/slurm-{}.out"):
            for key, value in others.items():
                self.write_runs(pattern)
                self.write(pattern.format(4), llama(4, **{key: value}).change("eval_accuracy", value=0.5))
                answer = self.run_program(f"score {pattern[0]} --format json")
                if pattern.endswith(".out") or key == "submission_benchmark":
                    self.assertEqual((answer.status, answer.out), (2, ""))
                    said = answer.err
                else:
                    (judged,) = answer.objects()
                    self.assertAlmostEqual(judged["score"], 16.125)
                    said = self.only(judged, "identity-mismatch")["message"]
                self.assertIn(f'"{value}" in {pattern[2:].format(4)}', said)

    def test_one_output_with_all_runs_gives_their_score(self):
        self.write("d/slurm-1.out", "".join(llama(index).text() for index in range(10)))
        judged = self.judge("score d")
        self.assert_clean(judged)
        self.assertEqual([run["run"] for run in judged["runs"]], list(range(1, 11)))
        self.assertAlmostEqual(judged["score"], 16.125)

    def test_a_job_that_has_died_is_the_slowest_run(self):
        self.write_runs("d/slurm-{}.out")
        self.write("d/slurm-0.out", llama(0).text(40))
        self.assertTrue(self.judge("score d")["provisional"])
        self.age("d")
        judged = self.judge("score d")
        self.assertEqual((judged["provisional"], judged["runs"][0]["fate"]), (False, "not-compliant"))
        self.assertAlmostEqual(judged["score"], 16.375)


class DiffTest(FolderTest):
    def test_what_is_not_compared_is_named(self):
        header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (1,), }".ljust(117) + b"\n"
        for folder in "ab":
            self.write(folder + "/x.npy", b"\x93NUMPY\1\0" + struct.pack("<H", 118) + header + struct.pack("<f", 1))
            self.write(folder + "/y.npz", folder)
        answer = self.run_program("diff a b")
        self.assertEqual(answer.status, 0)
        self.assert_has(answer.out, "a/y.npz", "b/y.npz")
        os.mkfifo(self.root / "a/z.npy")
        self.assertEqual(self.run_program("diff a b").status, 2)


if __name__ == "__main__":
    unittest.main()
