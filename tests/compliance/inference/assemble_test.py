#!/usr/bin/env python3
"""`mlcomply plan`, `assemble` and `pack` for Inference."""

import hashlib
import json
import os
import pathlib
import shutil
import tarfile
import unittest

import made_up_inference as made
from spoilt_runs import CASES, SAME
from support import ProgramTest

RESULTS = "up/closed/Org/results/box"


def whisper(**changes):
    return {
        **made.raw_run("raw/a", "whisper", "Offline", "performance", **changes),
        **made.raw_run("raw/b", "whisper", "Offline", "accuracy", *SAME),
        **made.raw_run("raw/c", "whisper", "Offline", "TEST01", *SAME),
        **made.measurements("raw"),
    }


class AssembleTest(ProgramTest):
    def describe(self, system_type="datacenter"):
        self.write({"up/" + path: lines for path, lines in made.organisation("closed", system_type).items()})

    def assemble(self, *arguments):
        return self.ask("assemble", "--out", "up/closed/Org", "--system", "box", *(arguments or ["raw"]))

    def causes(self, answer):
        return " ".join(each["cause"] for each in answer["left_out"])

    def test_each_verifier_passes_and_fails_as_the_official_one(self):
        for name, case in CASES.items():
            with self.subTest(name):
                self.root = self.fresh_folder()
                self.write(case.files())
                answer = self.assemble("raw", "--dtype", case.dtype)
                self.assertEqual(f"{case.model}/{case.scenario}/{case.test}" not in answer["missing"], case.passes)
                self.assertEqual(len(answer["left_out"]), int(not case.passes))
                findings = [each for each in answer["audit"]["findings"] if each["rule"] == "compliance-test"]
                self.assertEqual({each["severity"] for each in findings}, {"advice"} if case.advised else set())

    def test_it_can_be_repeated_as_runs_end(self):
        self.describe()
        files = whisper()
        self.write({path: lines for path, lines in files.items() if "/b/" not in path})
        first = self.assemble()
        self.assertEqual(first["missing"], ["whisper/Offline/accuracy", "whisper/Offline/TEST01"])
        self.write({path: lines for path, lines in files.items() if "accuracy.txt" not in path})
        self.assertIn("raw/b/accuracy.txt", self.causes(self.assemble()))
        self.write(files)
        self.assertEqual(self.assemble()["verdict"], "pass")
        again = self.assemble()
        self.assertEqual((again["left_out"], again["written"]), ([], []))
        self.assertEqual([each["copied"] for each in again["logs"]], [False] * 3)

    def test_an_interrupted_run_is_completed(self):
        self.describe()
        self.write(whisper())
        self.assemble()
        for name in ("accuracy/mlperf_log_detail.txt", "TEST01/verify_accuracy.txt", "TEST01/accuracy/accuracy.txt"):
            (self.root / RESULTS / "whisper/Offline" / name).unlink()
        self.assertEqual(self.assemble()["verdict"], "pass")

    def test_the_fastest_valid_run_is_taken_and_the_others_are_named(self):
        self.describe()
        self.write(whisper())
        for folder, changes in {
            "invalid": {"result_samples_per_second": 99, "result_validity": "INVALID"},
            "faster": {"result_samples_per_second": 51, "result_tokens_per_second": 4100},
        }.items():
            self.write(made.raw_run(f"raw/{folder}", "whisper", "Offline", "performance", **changes))
        self.write({"raw/running/mlperf_log_detail.txt": made.detail_log("whisper", "Offline")[:20]})
        answer = self.assemble()
        self.assertEqual([each["value"] for each in answer["audit"]["results"]], [4100])
        reasons = {each["path"].split("/")[1]: each["reason"] for each in answer["left_out"]}
        self.assertEqual(reasons, {"invalid": "failed", "a": "folder-full", "running": "unfinished"})

    def test_logs_are_truncated_and_hashed_under_any_prefix(self):
        self.describe()
        files = whisper() | made.raw_run("raw/b", "whisper", "Offline", "accuracy", *SAME, {"data": bytes(9000)})
        self.write({path.replace("mlperf_log", "x_mlperf_log"): lines for path, lines in files.items()})
        self.assertEqual(self.assemble()["verdict"], "pass")
        whole = (self.root / "raw/b/x_mlperf_log_accuracy.json").read_bytes()
        folder = self.root / RESULTS / "whisper/Offline/accuracy"
        self.assertEqual(
            (folder / "mlperf_log_accuracy.json").read_bytes(), whole[:4096] + b"\n\n...\n\n" + whole[-4096:]
        )
        self.assertTrue((folder / "accuracy.txt").read_text().endswith(f"\nhash={hashlib.sha256(whole).hexdigest()}\n"))

    def test_varying_responses_pass_by_the_baseline(self):
        self.describe()
        self.write(whisper() | made.raw_run("raw/c", "whisper", "Offline", "TEST01", {"qsl_idx": 1, "data": b"\x09"}))
        cause = self.causes(self.assemble())
        (baseline,) = self.root.glob("up/.baselines/*/*")
        self.assertIn(str(baseline), cause)
        self.assertEqual([each["data"] for each in json.loads(baseline.read_text())], ["0107"])
        for tested, verdict in ((90, "fail"), (97.5, "pass")):
            self.write({"raw/c/baseline_accuracy.txt": ["Word Error Rate: 2%, accuracy=98%"]})
            self.write({"raw/c/compliance_accuracy.txt": [f"Word Error Rate: 2%, accuracy={tested}%"]})
            self.assertEqual(self.assemble()["verdict"], verdict)

    def test_a_low_accuracy_stays_out_and_moves_nothing_to_open(self):
        self.write(whisper() | {"raw/b/accuracy.txt": ["Word Error Rate: 9%, accuracy=91%"]})
        self.assertIn("ACCURACY is 91", self.causes(self.assemble()))
        self.assertEqual([path.name for path in (self.root / "up").iterdir()], ["closed"])

    def test_only_scenarios_without_a_run_are_derived(self):
        self.describe("edge")
        self.write(made.measurements("raw"))
        for kind in ("performance", "accuracy", "TEST01", "TEST04"):
            self.write(made.raw_run(f"raw/{kind}", "resnet", "SingleStream", kind, *SAME))
        self.write(made.raw_run("raw/offline", "resnet", "Offline", "performance"))
        answer = self.assemble()
        self.assertEqual([each["scenario"] for each in answer["audit"]["results"] if each["derived"]], ["MultiStream"])
        self.assertEqual(answer["missing"], [f"resnet/Offline/{kind}" for kind in ("accuracy", "TEST01", "TEST04")])

    def outdated(self):
        findings = [each for each in self.assemble()["audit"]["findings"] if each["rule"] == "run-mismatch"]
        return sorted(each["file"].split("/box/")[1].strip("/") for each in findings if each["severity"] == "error")

    def test_what_rests_on_a_replaced_run_fails_until_it_is_removed(self):
        self.describe("edge")
        self.write(made.measurements("raw"))
        for kind in ("performance", "accuracy", "TEST01", "TEST04"):
            self.write(made.raw_run(f"raw/{kind}", "resnet", "SingleStream", kind, *SAME))
        self.assertEqual(self.outdated(), [])
        results = self.root / RESULTS / "resnet"
        shutil.rmtree(results / "SingleStream/performance")
        self.write(made.raw_run("raw/new", "resnet", "SingleStream", "performance", early_stopping_latency_ss=1.99e6))
        outdated = self.outdated()
        expected = ["MultiStream", "Offline", "SingleStream/TEST01", "SingleStream/TEST04"]
        self.assertEqual(outdated, ["resnet/" + each for each in expected])
        for each in expected:
            shutil.rmtree(results / each)
        self.assertEqual(self.assemble()["verdict"], "pass")
        self.write(made.raw_run("raw/measured", "resnet", "Offline", "performance"))
        self.assertEqual(self.outdated(), ["resnet/Offline"])

    def test_a_score_of_another_log_is_not_taken(self):
        self.write(whisper())
        score = self.root / "raw/b/accuracy.txt"
        os.utime(score, (1e9, 1e9))
        self.assertIn("older than the run", self.causes(self.assemble()))
        score.write_text(score.read_text() + f"hash={'0' * 64}\n")
        self.assertIn("hash of another log", self.causes(self.assemble()))
        (self.root / "raw/b/mlperf_log_accuracy.json").write_bytes(b"[\r\n\r\n...\r\n\r\n]\r\n")
        self.assertNotIn("whisper/Offline/accuracy", self.assemble()["missing"])

    def test_an_accuracy_log_that_is_cut_off_is_not_hashed(self):
        self.write(whisper())
        log = self.root / "raw/b/mlperf_log_accuracy.json"
        log.write_text(log.read_text().rstrip("]\n"))
        self.assertIn("whisper/Offline/accuracy", self.assemble()["missing"])

    def test_advice_on_all_bytes_is_given_each_time(self):
        self.write(CASES["another later byte"].files())
        for _ in range(2):
            self.assertIn("first bytes agree", json.dumps(self.assemble()["audit"]["findings"]))

    def test_two_systems_do_not_make_one_result(self):
        two_trees = {path.replace("raw/", f"raw/{box}/"): lines for box in "xy" for path, lines in whisper().items()}
        two_names = whisper() | made.raw_run("raw/d", "whisper", "Offline", "performance", sut_name="Other")
        for files in (two_trees, two_names):
            self.root = self.fresh_folder()
            self.write(files)
            done = self.mlcomply("assemble", "--out", "up/closed/Org", "--system", "box", "raw")
            self.assertEqual((done.returncode, "two systems" in done.stderr), (2, True), done.stderr)
            self.assertFalse((self.root / "up").exists())
            self.assertEqual(len(self.assemble("raw", "--one-system")["logs"]), 3)

    def test_interactive_is_told_from_server_by_its_limits(self):
        limits = {"requested_server_ttft_latency": 450_000_000, "requested_server_tpot_latency": 40_000_000}
        self.write(made.raw_run("raw/a", "llama2-70b-99.9", "Server", "performance", **limits))
        self.assertEqual({each.split("/")[1] for each in self.assemble()["missing"]}, {"Offline", "Interactive"})

    def test_a_form_is_replaced_only_while_it_is_untouched(self):
        self.write({path: lines for path, lines in whisper().items() if "measurements" not in path})
        forms = [pathlib.Path(each["file"]).name for each in self.assemble()["to_fill_in"]]
        self.assertEqual(sorted(forms), ["box.json", "measurements.json"])
        said = self.mlcomply("assemble", "--out", "up/closed/Org", "--system", "box", "raw").stdout
        self.assertEqual(said.count("error[description-field]"), 1, said)
        self.write(made.measurements("given"))
        self.assertEqual(len(self.assemble("raw", "--measurements", "given/measurements.json")["to_fill_in"]), 1)
        self.write({"given/measurements.json": ["{}"]})
        self.assertIn("differs", self.causes(self.assemble("raw", "--measurements", "given/measurements.json")))

    def test_endpoints_results_are_taken_without_their_bulk(self):
        self.describe()
        for folder, kind in (("raw/one", "offline"), ("raw/two", "online")):
            self.write(made.endpoints(folder, 48289, 0.79, kind) | {f"{folder}/events.jsonl": ["{}"]})
        self.assertEqual(self.assemble("raw", "--model", "qwen3-vl-235b-a22b")["verdict"], "pass")
        self.assertEqual(list(self.root.glob("up/**/events.jsonl")), [])

    def test_the_archive_is_plain_and_has_only_the_named_division(self):
        self.describe()
        self.write(whisper() | {"up/closed/Org/src/.env": ["A=1"], "up/open/Org/results/x": []})
        self.assemble()
        with tarfile.open(self.root / self.ask("pack", "up/closed/Org")["archive"]) as archive:
            names = archive.getnames()
        self.assertIn("closed/Org/results/box/whisper/Offline/user.conf", names)
        self.assertEqual([name for name in names if "open" in name or ".env" in name], [])

    def test_mistakes(self):
        self.write(whisper())
        for arguments, said in [
            (["--out", "up/Org", "--system", "box"], "ROOT/closed/ORG"),
            (["--out", "up/closed/Org"], "--system NAME"),
            (["--out", "up/closed/Org", "--system", "box", "--model", "resnet"], "that of whisper"),
            (["--out", "up/closed/Org", "--system-json", "absent.json"], "absent.json"),
        ]:
            done = self.mlcomply("assemble", "raw", *arguments)
            self.assertEqual((done.returncode, said in done.stderr), (2, True), done.stderr)
        self.assertFalse((self.root / "up").exists())


class PlanTest(ProgramTest):
    def plan(self, *arguments):
        done = self.mlcomply("plan", "--format", "json", *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_the_counts_are_those_that_loadgen_was_seen_to_issue(self):
        for model, scenario, rate, samples in [
            ("resnet", "Offline", "100", 66000),
            ("llama3.1-8b", "Offline", "40", 26736),
            ("llama3.1-8b", "Server", "44", 26736),
            ("llama3.1-8b", "Server", "1", 13368),
        ]:
            run = self.plan(model, "--scenario", scenario, "--qps", rate)["runs"][0]
            self.assertEqual((run["samples"], run["seconds"]), (samples, samples / float(rate)))

    def test_a_trial_gives_the_next_rate(self):
        def rate_after(*trials):
            for i, (rate, latency_ms) in enumerate(trials):
                changes = {"effective_target_qps": rate, "result_99.00_percentile_latency_ns": latency_ms * 1e6}
                self.write(made.raw_run(f"trial{i}", "resnet", "Server", "performance", **changes))
            folders = [f"trial{i}" for i in range(len(trials))]
            return self.plan("resnet", "--scenario", "Server", *folders)["scenarios"][0]["qps"]

        self.assertGreater(rate_after((800, 9)), 800)
        self.assertLess(rate_after((900, 20)), 900)
        self.assertEqual(rate_after((800, 9), (900, 20)), 850)

    def test_files_are_written_but_never_changed(self):
        plan = self.plan("whisper", "--qps", "3", "--out", "runs")
        for run in plan["runs"]:
            config = self.root / "runs" / run["name"] / "audit.config"
            self.assertEqual(config.read_text() if config.exists() else None, run["audit_config"])
            self.assertEqual(config.with_name("user.conf").read_text(), run["user_conf"])
        self.assertEqual(self.mlcomply("plan", "whisper", "--qps", "4", "--out", "runs").returncode, 2)


if __name__ == "__main__":
    unittest.main()
