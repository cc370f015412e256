#!/usr/bin/env python3
"""Tests `mlcomply plan`, and holds its figures to `score`."""

import math
import pathlib
import re
import unittest

from generated_runs import INTERVAL, FolderTest, Log, llama

POINTS = pathlib.Path("compliance/training/data/points").absolute()
AT_96 = "plan llama31_8b --batch 96 --ruleset 5.1.0"


def stopping_at(evaluation, index):
    return llama(index, range(INTERVAL, (evaluation + 1) * INTERVAL, INTERVAL), global_batch_size=96)


def converging_at(benchmark, batch, progress):
    """The least that the convergence test reads."""
    log = Log({"submission_benchmark": benchmark, "global_batch_size": batch}, [], 0)
    stop = log.records.pop()
    where = dict.fromkeys(("epoch_num", "samples_count", "step_num"), progress)
    log.add("eval_accuracy", 1, metric="FID", **where).add("eval_accuracy", 1, metric="CLIP", **where)
    log.records.append(stop)
    return log


class PlanTest(FolderTest):
    def rounds_of(self, benchmark):
        """The flags for each round that has the benchmark."""
        refusal = self.run_program(f"plan {benchmark} --batch 1 --usage training --ruleset 0.5.0").err
        rounds = re.findall(r"(training|hpc|demo) (\d\.\d\.0)", refusal.partition("it is in:")[2])
        if not rounds:
            refusal = self.run_program(f"plan {benchmark} --batch 1 --usage hpc --ruleset 1.0.0").err
            rounds = re.findall(r"(training|hpc|demo) (\d\.\d\.0)", refusal.partition("it is in:")[2])
        self.assertTrue(rounds, refusal)
        return [f"--usage {usage} --ruleset {number}" for usage, number in rounds]

    def write_result(self, folder, plan, progress):
        first = self.write(f"{folder}/result_0.txt", converging_at(plan["benchmark"], plan["batch"], progress))
        for index in range(1, plan["runs"]):
            first.with_name(f"result_{index}.txt").hardlink_to(first)

    def test_score_passes_just_above_every_limit_and_fails_just_below(self):
        limits = 0
        for file in sorted(POINTS.glob("*.yaml")):
            batches = {int(batch) for batch in re.findall(r"^ {6}(\d+):", file.read_text(), re.MULTILINE)}
            batches.add((min(batches) + max(batches)) // 2)
            for flags in self.rounds_of(file.stem):
                expected = {}
                for batch in sorted(batches):
                    plan = self.judge(f"plan {file.stem} --batch {batch} {flags}")
                    if plan["mean"] is None:
                        self.assertFalse(plan["covered"])
                        continue
                    steps = 1000 if plan["unit"] == "epoch_num" else 1
                    lowest = math.ceil(plan["limit"] * steps)
                    for verdict, progress in (("pass", lowest / steps), ("fail", (lowest - 1) / steps)):
                        self.write_result(f"{limits}-{verdict}", plan, progress)
                        expected[f"{limits}-{verdict}"] = verdict, plan["limit"], plan["mean"]
                    limits += 1
                if not expected:
                    continue
                scores = self.run_program(f"score {' '.join(expected)} {flags} --format json").objects()
                used = [(each["path"], each["rcp"], each["convergence"]["reference"]) for each in scores]
                found = {path: (verdict, point["limit"], point["mean"]) for path, verdict, point in used}
                self.assertEqual(found, expected, (file.stem, flags))
        self.assertGreater(limits, 500)

    def test_it_says_that_an_evaluation_misses_the_limit_by_four_samples(self):
        plan = self.judge(AT_96)
        self.assertAlmostEqual(plan["limit"], 270339.66, places=2)
        self.assertEqual((plan["runs"], plan["covered"], plan["risk"]), (10, True, None))
        self.assertEqual(plan["last_too_early"], {"number": 22, "progress": 270336})
        self.assertEqual(plan["first_allowed"], {"number": 23, "progress": 282624})
        self.assertEqual(plan["settings"]["opt_adamw_beta_2"], 0.95)
        self.assertIn("opt_learning_rate_decay_steps", [choice["key"] for choice in plan["choices"]])
        self.assert_has(self.run_program(AT_96).out, "270,339.66", "evaluation 22 (270,336) fail by 4 samples")

    def test_a_setting_follows_from_the_batch_size(self):
        fixed = self.judge("plan llama31_405b --batch 2304 --ruleset 5.1.0")["settings"]
        self.assertEqual((fixed["opt_base_learning_rate"], fixed["opt_learning_rate_decay_steps"]), (16e-5, 596000))

    def test_the_keys_are_those_that_check_misses(self):
        keys = self.judge(AT_96)["keys"]
        named = {"submission_benchmark": "llama31_8b", "submission_division": "closed"}
        log = Log(named, [], 0)
        log.records = [record for record in log.records if record["key"] in named]
        missed = {each["key"] for each in self.check(log, "--ruleset 5.1.0")["findings"]}
        self.assertEqual({choices[0] for choices in keys}, missed | set(named) | {"seed"})

    def test_coverage_names_the_nearest_batch_sizes(self):
        for batch, covered, nearest, status in ((48, True, [32, 64], 0), (8, False, [16], 0), (4096, False, [128], 1)):
            answer = self.run_program(f"plan llama31_8b --batch {batch} --ruleset 5.1.0 --format json")
            (plan,) = answer.objects()
            self.assertEqual((plan["covered"], plan["nearest"], answer.status), (covered, nearest, status))
            self.assertEqual(plan["limit"] is None, status == 1)

    def test_the_risk_grows_with_each_run_that_stops_too_early(self):
        risks = []
        for index in range(10):
            self.write(f"early/{index}.out", stopping_at(22, index))
            risks.append(self.judge(AT_96 + " early")["risk"])
        self.assertEqual(risks, sorted(risks))
        self.assertTrue(0 < risks[0] < 0.5 < risks[5] < 1 == risks[8] == risks[9], risks)
        self.assertEqual(self.judge("score early")["rcp"], "fail")

    def test_late_runs_have_little_risk_and_other_files_are_named(self):
        self.write_runs("jobs/{}.out", [stopping_at(24, index) for index in range(4)])
        self.write("jobs/other.out", llama(5))
        self.write("jobs/crashed.out", stopping_at(24, 6).text(-1))
        plan = self.judge(AT_96 + " jobs jobs/0.out")
        self.assertLess(plan["risk"], 0.01)
        self.assertEqual(len(plan["finished"]), 4)
        self.assertEqual({each["reason"] for each in plan["left_out"]}, {"other-settings", "unfinished", "duplicate"})
        self.assert_has(self.run_program(AT_96 + " jobs").out, "Method: ", "4 of 10 runs", "jobs/crashed.out")

    def test_runs_that_have_died_count_as_failed(self):
        self.write_runs("jobs/{}.out", [stopping_at(24, index).text(-1 if index < 2 else None) for index in range(5)])
        self.assertLess(self.judge(AT_96 + " jobs")["risk"], 0.01)
        self.age("jobs")
        plan = self.judge(AT_96 + " jobs")
        self.assertEqual((len(plan["finished"]), plan["risk"], plan["verdict"]), (5, 1, "fail"))

    def test_without_a_batch_size_it_lists_each_with_its_reference_runs(self):
        points = self.judge("plan llama31_8b --ruleset 5.1.0")["reference_points"]
        self.assertEqual([point["batch"] for point in points], [16, 32, 64, 96, 128])
        self.assertEqual(points[3]["limit"], self.judge(AT_96)["limit"])
        self.assertIn("opt_base_learning_rate", points[3]["hyperparameters"])
        self.assertIn("Hyperparameters of the reference runs", self.run_program(AT_96).out)

    def test_two_runs_that_did_not_converge_doom_the_set(self):
        self.write_runs("jobs/{}.out", [stopping_at(24, i).annotate("run_stop", status="aborted") for i in range(2)])
        answer = self.run_program(AT_96 + " jobs --format json")
        self.assertEqual((answer.status, answer.objects()[0]["risk"]), (1, 1))

    def test_the_demo_lets_two_of_five_runs_stop_an_epoch_early(self):
        for early, verdict in ((2, "pass"), (3, "fail")):
            logs = [converging_at("fashion_resnet", 128, 2 if index < early else 3) for index in range(5)]
            self.write_runs("runs/result_{}.txt", logs)
            self.assertEqual(self.judge("score runs")["rcp"], verdict)

    def test_bad_arguments_are_named(self):
        self.write("other.out", llama())
        for command, cause in {
            "plan llama31-8b --batch 32": "spell it llama31_8b",
            "plan llama31_8b --batch 32 --ruleset 4.0.0": "training 5.1.0",
            "plan llama31_8b --batch 0": "from 1 to",
            AT_96 + " nowhere": "nowhere: there is no such",
            AT_96 + " other.out": "its batch size is 32",
        }.items():
            answer = self.run_program(command)
            self.assertEqual((answer.status, answer.out), (2, ""))
            self.assertIn(cause, answer.err)


if __name__ == "__main__":
    unittest.main()
