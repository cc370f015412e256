#!/usr/bin/env python3
"""What a reviewer sees of Inference beyond the verdict."""

import json
import re
import unittest
import zipfile

import made_up_inference as made
from spoilt_runs import answer
from support import ProgramTest

FOLDER = "closed/Org/results/box/whisper/Offline"
PERFORMANCE = f"{FOLDER}/performance/run_1"


def whisper(folder=PERFORMANCE, **changes):
    return made.run(folder, made.detail_log("whisper", "Offline", **changes))


class ReviewTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write(made.organisation() | made.result(FOLDER, "whisper", "Offline"))

    def add_system(self, name, tokens, root=""):
        files = made.organisation(accelerator_model_name="X 1") | made.result(FOLDER, "whisper", "Offline")
        files |= whisper(result_tokens_per_second=tokens, power_end=made.stamp(600 + tokens))
        self.write({root + path.replace("box", name): lines for path, lines in files.items()})

    def test_each_fault_is_advice(self):
        copy = made.result(FOLDER.replace("box", "other"), "whisper", "Offline")
        for rule, files in [
            (
                "duplicate-run",
                copy | {"closed/Org/systems/other.json": made.organisation()["closed/Org/systems/box.json"]},
            ),
            ("wrong-scenario", made.result(FOLDER.replace("Offline", "offline"), "whisper", "Offline")),
            ("old-loadgen", whisper(loadgen_version="4.1 @ 0")),
            ("other-round", whisper(test_datetime="2025-07-01T12:00:00Z")),
            ("run-mismatch", {f"{FOLDER}/TEST01/verify_performance.txt": ["Reference score = 49", "TEST PASS"]}),
            ("run-mismatch", whisper(f"{FOLDER}/TEST01/performance/run_1", qsl_reported_total_count=43)),
            ("user-conf", {f"{FOLDER}/user.conf": ["*.Offline.min_duraton = 600000"]}),
            ("user-conf", {f"{FOLDER}/user.conf": ["whisper.*.min_duration = 6e5"]}),
            ("not-checked", {"closed/Org/results_new/x": []}),
        ]:
            with self.subTest(files=list(files)[-1]):
                self.setUp()
                self.write(files)
                self.assert_finds(self.ask("audit", "."), f"advice[{rule}]")

    def test_a_whole_log_of_test06_is_checked_again(self):
        self.write(made.result("r", "llama2-70b-99.9", "Server"))
        self.write({"r/TEST06/accuracy/mlperf_log_accuracy.json": made.responses(answer(5, 2, 2))})
        self.assert_finds(self.ask("check", "r"), "advice[compliance-test]", "advice[not-checked]")

    def test_a_run_of_an_earlier_round_is_named(self):
        self.write({"earlier/" + path: lines for path, lines in made.result(FOLDER, "whisper", "Offline").items()})
        self.assert_finds(self.ask("audit", "closed", "--previous", "earlier"), "advice[resubmitted-run]")

    def test_outliers_are_marked_and_a_result_is_ranked(self):
        for name, tokens in (("a", 4000), ("b", 4100), ("c", 2000)):
            self.add_system(name, tokens, "round/")
        audit = self.ask("audit", "round", "--report", "report.html", "--xlsx", "table.xlsx")
        self.assertEqual([each["system"] for each in audit["results"] if each["outlier"]], ["c"])
        page = (self.root / "report.html").read_text()
        self.assertEqual((page.count("<svg"), page.count("failed large"), page.count("8 x X 1")), (1, 1, 3))
        with zipfile.ZipFile(self.root / "table.xlsx") as book:
            names = re.findall(r'<sheet name="(.*?)"', book.read("xl/workbook.xml").decode())
        self.assertEqual(names, ["Results", "datacenter - closed"])
        self.add_system("box", 4050)
        ranking = json.loads(self.mlcomply("compare", FOLDER, "round", "--format", "json").stdout)
        self.assertEqual((ranking["rank"], ranking["of"]), (2, 4))

    def test_show_gives_each_margin(self):
        self.write(made.result("r", "llama2-70b-99.9", "Server"))
        margins = json.loads(self.mlcomply("show", "r", "--format", "json").stdout)["margins"]
        shares = {each["name"]: each["margin"] for each in margins}
        self.assertEqual((shares["time to first token, p99"], shares["duration"]), (0.8, 0))
        self.assertAlmostEqual(shares["ROUGE1"], 44.5 / (44.4312 * 0.999) - 1)

    def test_compare_names_the_settings_that_differ(self):
        done = self.mlcomply("compare", PERFORMANCE, f"{FOLDER}/TEST01/performance/run_1", "--format", "json")
        differences = json.loads(done.stdout)["differences"]
        self.assertEqual(differences, [{"key": "effective_accuracy_log_sampling_target", "a": 0, "b": 4096}])

    def test_an_endpoints_run_that_went_wrong_is_named(self):
        for rule, score, changes in [
            ("invalid-run", 81.4, {"state": "interrupted", "complete": False}),
            ("short-run", 81.4, {"duration_ns": 200e9}),
            ("accuracy-missed", 0.5, {}),
        ]:
            self.write(made.endpoints("r", 4388, score, "offline", **changes))
            checked = self.ask("check", "r", "--model", "deepseek-r1")
            self.assertEqual((checked["value"], checked["unit"]), (12000, "Tokens/s"))
            self.assert_finds(checked, f"advice[{rule}]", "advice[not-checked]")

    def test_a_cure_names_the_setting_and_its_value(self):
        self.write(whisper("short", result_validity="INVALID", result_min_duration_met=False))
        self.assertIn("Offline.target_qps to 50.5", self.ask("check", "short")["findings"][0]["help"])


if __name__ == "__main__":
    unittest.main()
