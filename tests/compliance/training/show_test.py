#!/usr/bin/env python3
"""Tests `mlcomply show` and `compare`."""

import gzip
import json
import math
import random
import unittest

from generated_runs import INTERVAL, LLAMA, SEPTEMBER_2025_MS, FolderTest, Log


def timed(blocks=15, train=60, evaluate=5, index=0, overlap=0, **settings):
    """Each block trains and evaluates for these seconds. Evaluation goes on for `overlap` of the next block."""
    log = Log(LLAMA | settings, [], SEPTEMBER_2025_MS, index)
    log.records.pop()
    log.add("block_start", samples_count=0)
    for block in range(1, blocks + 1):
        where = {"samples_count": block * INTERVAL}
        log.now += 1000 * (train - (overlap if block > 1 else 0))
        log.add("block_stop", **where).add("eval_start", **where).add("loss", 1 / block)
        log.now += 1000 * evaluate
        if overlap and block < blocks:
            log.add("block_start", **where).now += 1000 * overlap
        log.add("eval_accuracy", 3.25 + (blocks - block) / 10 + index / 997, **where).add("eval_stop", **where)
        if not overlap and block < blocks:
            log.add("block_start", **where)
    return log.add("run_stop", status="success")


class ShowTest(FolderTest):
    def show(self, log):
        self.write("run.log", log)
        return self.judge("show run.log")

    def test_it_says_where_the_time_went(self):
        shown = self.show(timed())
        self.assertEqual(shown["seconds"], {"init": 20, "run": 975, "train": 900, "eval": 75, "overlapped_eval": 0})
        self.assertEqual(shown["throughput"], INTERVAL / 60)
        self.assertEqual(len(shown["evaluations"]), 15)
        self.assertEqual(
            shown["evaluations"][-1], {"progress": 184320, "quality": 3.25, "metric": None, "seconds": 975}
        )
        self.assertEqual(shown["settings"] | LLAMA, shown["settings"])
        self.assertFalse({"loss", "run_start", "eval_accuracy"} & set(shown["settings"]))

    def test_the_text_has_the_curve_and_its_target(self):
        self.write("run.log", timed())
        text = self.run_program("show run.log").out
        self.assert_has(text, "204.8 samples per second", "92.3%", "* target", "3.25 after 15 evaluations")
        rows = [line.partition("|")[2] for line in text.splitlines() if "|" in line]
        self.assertEqual((rows[0].index("*"), rows[-1].rindex("*"), "".join(rows).count("*")), (0, 55, 15))

    def test_evaluation_beside_training_takes_no_time_from_it(self):
        seconds = self.show(timed(overlap=10))["seconds"]
        self.assertEqual((seconds["train"], seconds["eval"], seconds["overlapped_eval"]), (900, 75, 140))

    def test_the_records_of_several_ranks_count_once(self):
        log = timed()
        expected = self.show(log)["seconds"]
        log.records = [record for record in log.records for _ in range(3)]
        self.assertEqual(self.show(log)["seconds"], expected)

    def test_what_a_log_does_not_say_is_null(self):
        seconds = self.show(timed().text(-1))["seconds"]
        self.assertEqual((seconds["run"], seconds["train"]), (None, 900))
        seconds = self.show(timed().change("eval_start", key="other"))["seconds"]
        self.assertEqual((seconds["eval"], seconds["train"]), (None, 975))

    def test_a_prefix_line_ends_and_gzip_change_nothing(self):
        text = timed().text()
        expected = self.show(text)
        for variant in ("\ufeff" + text.replace("\n", "\r\n\r\n"), text.replace(":::", " 0: :::")):
            self.assertEqual(self.show(gzip.compress(variant.encode())), expected)

    def test_spoilt_logs_give_valid_json_and_no_control_character(self):
        draw = random.Random(1)
        odd = [math.nan, math.inf, -1e308, 0, None, "\x1b[2J", [], {"a": math.nan}, {"value": 1}]
        for index in range(60):
            log = timed(3)
            for record in draw.sample(log.records, 8):
                part = draw.choice(["value", "time_ms", "samples_count"])
                (record["metadata"] if part == "samples_count" else record)[part] = draw.choice(odd)
            self.write(f"logs/{index}.log", log)
        lines = self.run_program("show logs --format json").out.splitlines()
        self.assertEqual(len([json.loads(line, parse_constant=self.fail) for line in lines]), 60)
        for command in ("show logs", *(f"compare logs/{index}.log logs/{index + 1}.log" for index in range(20))):
            answer = self.run_program(command)
            self.assertEqual(answer.status, 0, answer.err)
            self.assertNotIn("\x1b", answer.out)

    def test_a_file_without_records_is_an_error(self):
        self.write("notes.txt", "nothing\n")
        self.write("run.log", timed())
        answer = self.run_program("show notes.txt run.log --format json")
        self.assertEqual((answer.status, len(answer.objects())), (2, 1))
        self.assertIn("notes.txt: it has no MLPerf records", answer.err)


class CompareTest(FolderTest):
    def compare(self, a, b):
        self.write("a.log", a)
        self.write("b.log", b)
        return self.judge("compare a.log b.log")

    def test_a_gap_with_one_cause_is_put_down_to_it(self):
        for cause, seconds, other in (
            ("throughput", 450, timed(train=90, evaluate=0)),
            ("convergence", 300, timed(blocks=20, evaluate=0)),
            ("evaluation", 150, timed(evaluate=10)),
        ):
            gap = self.compare(timed(evaluate=0), other)["gap"]
            for part, figure in gap.items():
                self.assertAlmostEqual(figure, seconds if part in (cause, "total") else 0, msg=(cause, part))

    def test_the_parts_add_up_and_change_sign_with_the_order(self):
        a, b = timed(), timed(blocks=19, train=41, evaluate=7)
        gap = self.compare(a, b)["gap"]
        self.assertEqual(self.compare(b, a)["gap"], {part: -seconds for part, seconds in gap.items()})
        self.assertAlmostEqual(gap.pop("total"), sum(gap.values()))

    def test_settings_and_systems_that_differ_are_listed(self):
        a = ':::SYSJSON {"accelerator_model_name": "X1", "cooling": "air"}\n' + timed().text()
        b = ':::SYSJSON {"accelerator_model_name": "X2", "cooling": "air"}\n'
        compared = self.compare(a, b + timed(global_batch_size=64, opt_gradient_clip_norm=1, own="x").text())
        expected = [{"key": "global_batch_size", "a": 32, "b": 64}, {"key": "own", "a": None, "b": "x"}]
        self.assertEqual(compared["differences"], expected)
        self.assertEqual(compared["system_differences"], [{"key": "accelerator_model_name", "a": "X1", "b": "X2"}])

    def test_results_are_compared_by_their_scores(self):
        self.write_runs("a/result_{}.txt", [timed(train=60 + index**2, index=index) for index in range(10)])
        self.write_runs("b/result_{}.txt", [timed(blocks=14 + index % 2, index=index) for index in range(10)])
        compared = self.judge("compare a b")
        a, b = (self.judge("score " + folder) for folder in "ab")
        self.assertGreater(b["scaling"], 1)
        self.assertAlmostEqual(compared["a"]["seconds"]["run"], 60 * a["minutes"])
        self.assertAlmostEqual(compared["gap"]["total"], 60 * (b["score"] - a["score"]))
        self.assertEqual((compared["differences"], len(compared["a"]["runs"])), ([], 8))
        self.assertEqual(self.judge("compare a/result_0.txt b")["differences"], [])

    def test_two_benchmarks_have_no_gap(self):
        self.assertIsNone(self.compare(timed(), timed(submission_benchmark="flux1"))["gap"])
        self.assertIn("the benchmarks differ", self.run_program("compare a.log b.log").out)


if __name__ == "__main__":
    unittest.main()
