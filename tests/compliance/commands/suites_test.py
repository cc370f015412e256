#!/usr/bin/env python3
"""The commands find the suite of their operands, and say what it lacks."""

import runpy
import unittest

from generated_runs import FolderTest, llama

INFERENCE = runpy.run_path("tests/compliance/inference/made_up_inference.py")
DETAIL = "mlperf_log_detail.txt"


class SuitesTest(FolderTest):
    def setUp(self):
        super().setUp()
        self.write_submission()
        self.write("run.log", llama())
        for path, lines in INFERENCE["files_of_the_pages"]().items():
            self.write(path, INFERENCE["text"](lines))

    def assert_refused(self, command, cause):
        answer = self.run_program(command)
        self.assertEqual((answer.status, answer.out), (2, ""), command)
        self.assertIn(cause, answer.err)

    def test_both_suites_answer_one_command_with_the_same_fields(self):
        fields = {"path", "usage", "ruleset", "verdict", "counts", "causes", "findings"}
        for command in (f"check run.log {DETAIL}", "audit Org closed/Org"):
            answers = self.run_program(command + " --format json").objects()
            self.assertCountEqual([each["usage"] for each in answers], ["training", "inference"])
            for each in answers:
                self.assertEqual((each["verdict"], fields - set(each)), ("pass", set()))
            self.assertIn("2 passed, 0 failed", self.run_program(command).out)

    def test_a_command_that_a_suite_lacks_says_so(self):
        self.assert_refused("score closed/Org/results/box/whisper/Offline", "inference has no `score`")
        answer = self.run_program(f"score {DETAIL} Org/results/box/llama31_8b")
        self.assertEqual(answer.status, 2)
        self.assertIn("1 passed, 0 failed, 1 not checked", answer.out)

    def test_a_value_for_the_other_suite_is_refused_and_a_switch_is_named(self):
        self.assert_refused("check run.log --model resnet", "--model is for inference, and this is training")
        self.assert_refused(f"check {DETAIL} --config own.yaml", "--config is for training, and this is inference")
        answer = self.run_program("audit closed/Org --rcp-bypass")
        self.assertEqual(answer.status, 0)
        self.assertIn("--rcp-bypass is for training, and this is inference, so it has no effect", answer.err)
        self.assertEqual(self.run_program(f"check run.log {DETAIL} --model resnet").status, 0)

    def test_a_benchmark_of_both_suites_goes_by_the_options(self):
        for flags, usage in {
            "": "training",
            "--scenario Server": "inference",
            "--usage inference": "inference",
        }.items():
            self.assertEqual(self.judge("plan resnet " + flags)["usage"], usage)
        self.assertIn("--usage inference chooses that", self.run_program("plan resnet").err)
        self.assertEqual(self.judge("plan whisper")["usage"], "inference")
        self.assert_refused("check run.log --usage testing", "inference, training, hpc, demo")

    def test_one_table_or_comparison_cannot_hold_both_suites(self):
        self.assert_refused("audit Org closed/Org --csv table.csv", "several suites")
        self.assertFalse((self.root / "table.csv").exists())
        for command in (f"compare run.log {DETAIL}", f"compare {DETAIL} run.log"):
            self.assert_refused(command, "run.log is of training")


if __name__ == "__main__":
    unittest.main()
