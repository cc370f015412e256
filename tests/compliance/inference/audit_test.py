#!/usr/bin/env python3
"""Audits made-up submissions to MLPerf Inference, each with one fault."""

import csv
import json
import pathlib
import unittest
from typing import Any

import made_up_inference as made_up
from made_up_inference import Files, detail_log, organisation, record, result
from support import ProgramTest

ROUNDS = pathlib.Path("compliance/inference/data/rounds.yaml").read_text()
BOX = "closed/Org/results/box"
WHISPER = f"{BOX}/whisper/Offline"
LLAMA = "llama2-70b-99.9"
INTERACTIVE = f"{BOX}/{LLAMA}/Interactive"
RUN = "performance/run_1/mlperf_log_detail.txt"
HASH = "hash=" + "0" * 64


def datacenter() -> Files:
    return {
        **organisation(),
        **result(WHISPER, "whisper", "Offline"),
        **result(f"{BOX}/{LLAMA}/Offline", LLAMA, "Offline"),
        **result(INTERACTIVE, LLAMA, "Interactive"),
    }


def edge(system_type: str = "edge") -> Files:
    """Its Offline and MultiStream are derived."""
    files = organisation(system_type=system_type)
    for scenario in ("singlestream", "multistream", "offline"):
        files |= result(f"{BOX}/resnet50/{scenario}", "resnet", "SingleStream")
    return files


def without(files: Files, part: str) -> Files:
    return {path: lines for path, lines in files.items() if part not in path}


def moved(files: Files, old: str, new: str) -> Files:
    return {path.replace(old, new): lines for path, lines in files.items()}


def figures(answer: Any) -> dict[str, tuple[float, str]]:
    return {each["path"].split("/", 4)[4]: (each["value"], each["unit"]) for each in answer["results"]}


class AuditTest(ProgramTest):
    def audit(self, files: Files, *flags: str) -> Any:
        self.root = self.fresh_folder()
        self.write(files)
        return self.ask("audit", ".", *flags)

    def test_a_passing_submission_has_its_round_and_figures(self) -> None:
        answer = self.audit(datacenter())
        self.assert_finds(answer)
        self.assertEqual((answer["usage"], answer["ruleset"]), ("inference", "6.1.0"))
        tokens = {f"{LLAMA}/Interactive": 8080, f"{LLAMA}/Offline": 4040, "whisper/Offline": 4040}
        self.assertEqual(figures(answer), {name: (value, "Tokens/s") for name, value in tokens.items()})

    def test_any_part_of_the_tree_can_be_audited(self) -> None:
        self.write(datacenter())
        for folder, count in {"closed": 3, "closed/Org/": 3, BOX: 3, f"{BOX}/{LLAMA}": 2, WHISPER: 1}.items():
            self.assertEqual(len(self.ask("audit", folder)["results"]), count)
        self.assertEqual(self.ask("check", WHISPER)["accuracy"], {"ACCURACY": 97.9})
        (self.root / "closed/Org").rename(self.root / "Org")
        self.assert_finds(self.ask("audit", "Org"))

    def test_only_an_edge_system_derives_results(self) -> None:
        answer = self.audit(edge())
        self.assert_finds(answer)
        self.assertEqual(
            list(figures(answer).values()), [(24, "Latency (ms)"), (500, "Samples/s"), (2, "Latency (ms)")]
        )
        files = moved(edge(), "closed", "open") | organisation("open")
        self.assertEqual([each["verdict"] for each in self.audit(files)["results"]], ["fail", "fail", "pass"])

    def test_each_fault_gets_its_finding(self) -> None:
        accuracy = f"{WHISPER}/accuracy/accuracy.txt"
        accuracy_log = f"{WHISPER}/accuracy/mlperf_log_detail.txt"
        test_log = f"{WHISPER}/TEST01/{RUN}"

        def whisper(accuracy: bool = False, **changes: object) -> list[str]:
            return detail_log("whisper", "Offline", accuracy, **changes)

        def sampled(**changes: Any) -> list[str]:
            return whisper(effective_accuracy_log_sampling_target=9, **changes)

        def interactive(first_token_ns: float) -> list[str]:
            changes: Any = {"result_first_token_99.00_percentile_latency_ns": first_token_ns}
            return detail_log(LLAMA, "Server", **changes)

        cases: list[tuple[str, Files]] = [
            ("error[accuracy-missed]", {accuracy: ["Word Error Rate: 4%, accuracy=96.0%", HASH]}),
            ("error[accuracy-missed]", {accuracy: ["Word Error Rate: 4%, accuracy=9.7.9%", HASH]}),
            ("error[accuracy-log]", {accuracy: ["Word Error Rate: 2%, accuracy=98%"]}),
            ("error[accuracy-log]", {accuracy: ["Word Error Rate: 2%, accuracy=98%", HASH + " "]}),
            ("error[unreadable-file]", {accuracy: ["\udcff"]}),
            ("error[sample-count]", {accuracy_log: whisper(True, qsl_reported_total_count=1632)}),
            ("error[loadgen-error]", {accuracy_log: [*whisper(True), record("error_runtime", "x", True)]}),
            ("error[malformed-record]", {accuracy_log: ["Loading", *whisper(True)]}),
            ("error[short-run]", {test_log: sampled(effective_min_duration_ms=599_999)}),
            ("error[stray-file]", {f"{WHISPER}/TEST01/performance/run_1/notes.txt": ["x"]}),
            ("error[compliance-test]", {f"{INTERACTIVE}/TEST06/verify_accuracy.txt": ["EOS check pass: True"]}),
            ("error[latency-limit]", {f"{INTERACTIVE}/{RUN}": interactive(2e9)}),
            ("error[malformed-json]", {f"{WHISPER}/measurements.json": ["{"]}),
            ("error[description-field]", organisation(accelerators_per_node=0)),
            ("error[description-field]", organisation(number_of_nodes="two")),
            ("error[description-field]", organisation(is_network="false")),
            ("error[unknown-benchmark]", result(f"{BOX}/wisper/Offline", "whisper", "Offline")),
            ("error[missing-file]", {"closed/Other/README.md": ["No results."]}),
            ("advice[latency-limit]", {f"{INTERACTIVE}/{RUN}": interactive(1e9)}),
            ("advice[run-mismatch]", {test_log: sampled(result_samples_per_second=60)}),
            ("advice[run-mismatch]", {test_log: whisper()}),
            ("advice[wrong-seed]", {accuracy_log: whisper(True, effective_qsl_rng_seed=1)}),
            ("advice[missing-evidence]", {accuracy: ["Word Error Rate: 2%, accuracy=98%", "hash=abc"]}),
            ("advice[missing-evidence]", {f"{WHISPER}/accuracy/mlperf_log_accuracy.json": []}),
            ("advice[missing-evidence]", {f"{WHISPER}/performance/run_1/mlperf_log_summary.txt": []}),
            ("advice[missing-evidence]", {"closed/Org/systems/idle.json": ["{}"]}),
            ("advice[stray-file]", {"notes.txt": ["x"]}),
        ]
        for expected, changes in cases:
            with self.subTest(expected, files=list(changes)):
                self.assert_finds(self.audit(datacenter() | changes), expected)

    def test_what_crashes_the_official_checker_fails_only_its_results(self) -> None:
        for missing, verdicts in {
            f"{WHISPER}/{RUN}": ["pass", "pass", "fail"],
            INTERACTIVE: ["fail", "pass"],
            "box.json": ["fail"] * 3,
        }.items():
            answer = self.audit(without(datacenter(), missing))
            self.assertEqual([each["verdict"] for each in answer["results"]], verdicts)
            self.assertEqual(len(answer["findings"]), 1, answer["findings"])

    def test_the_repository_is_looked_over(self) -> None:
        self.write(datacenter())
        source = self.root / "closed/Org/src"
        (source / "empty").mkdir()
        (source / "link").symlink_to("nowhere")
        with (source / "weights").open("wb") as weights:
            weights.truncate((50 << 20) + 1)
        self.assert_finds(self.ask("audit", "."), "advice[stray-file]", "advice[broken-link]", "advice[file-size]")

    def test_test01_may_pass_by_two_accuracies(self) -> None:
        for percent, expected in (("97.1", []), ("96.9", ["error[compliance-test]"])):
            files = datacenter() | {f"{WHISPER}/TEST01/verify_accuracy.txt": ["TEST FAIL"]}
            for name, figure in {"accuracy": "0", "baseline_accuracy": "98", "compliance_accuracy": percent}.items():
                files[f"{WHISPER}/TEST01/accuracy/{name}.txt"] = [f"Word Error Rate: 2%, accuracy={figure}%"]
            files[f"{WHISPER}/TEST01/accuracy/mlperf_log_accuracy.json"] = []
            self.assert_finds(self.audit(files), *expected)

    def test_each_official_flag_waives_its_check_and_is_named(self) -> None:
        accuracy_log = f"{WHISPER}/accuracy/mlperf_log_detail.txt"
        uncommitted = record("error_uncommitted", "Loadgen built with uncommitted changes!", True)
        cases: dict[str, Files] = {
            "--skip-empty-files-check": {f"{WHISPER}/README.md": []},
            "--skip-meaningful-fields-emptiness-check": organisation(cooling=""),
            "--skip-dataset-size-check": {accuracy_log: detail_log("resnet", "Offline", True)},
            "--submission-exceptions": {accuracy_log: [*detail_log("whisper", "Offline", True), uncommitted]},
        }
        for flag, changes in cases.items():
            self.assertEqual(self.audit(datacenter() | changes)["verdict"], "fail")
            waived = self.ask("audit", ".", flag)
            self.assertEqual((waived["verdict"], waived["waivers"][0]["flag"]), ("pass", flag))

    def test_the_open_division_maps_names_and_has_no_accuracy_limit(self) -> None:
        folder = "open/Org/results/box/tiny/Offline"
        files = organisation("open") | without(result(folder, "whisper", "Offline"), "TEST01")
        files[f"{folder}/accuracy/accuracy.txt"] = ["Word Error Rate: 50%, accuracy=50%", HASH]
        self.assert_finds(self.audit(files), "error[unknown-benchmark]")
        self.assert_finds(self.audit(files | {"open/Org/model_mapping.json": ['{"tiny": "whisper"}']}))

    def test_the_network_division_needs_its_fields_and_its_name(self) -> None:
        names = """network_type network_media network_rate nic_loadgen number_nic_loadgen net_software_stack_loadgen
            network_protocol number_connections nic_sut number_nic_sut net_software_stack_sut network_topology"""
        fields: Any = dict.fromkeys(names.split(), "x")
        files = result("network/Org/results/box/whisper/Offline", "whisper", "Offline")
        self.assert_finds(self.audit(files | organisation("network")), "error[description-field]")
        files |= organisation("network", is_network="True", **fields)
        self.assert_finds(self.audit(files), "error[wrong-value]")
        named = {path: [line.replace('"SUT"', '"Network SUT"') for line in lines] for path, lines in files.items()}
        self.assert_finds(self.audit(named))

    def test_the_generated_videos_are_asked_for(self) -> None:
        folder = "open/Org/results/box/wan-2.2-t2v-a14b/Offline"
        files = organisation("open") | made_up.endpoints(folder, 248, 70, "offline")
        files[f"{folder}/audit/audit_output_caching_test.json"] = ['{"test": "output_caching_test", "passed": true}']
        files |= {f"{folder}/accuracy/videos/{n}.mp4": [] for n in (130, 106, 84, 59, 12, 123, 43, 22, 238, 32)}
        self.assert_finds(self.audit(files))
        self.assert_finds(self.audit(without(files, "audit_output")), "error[missing-file]")
        self.assert_finds(self.audit(without(files, "238.mp4")), "error[missing-file]")
        self.assert_finds(self.ask("audit", ".", "--skip-extra-accuracy-files-check"))

    def test_power(self) -> None:
        folder = f"{BOX}/resnet50/multistream"
        files = edge() | made_up.power(folder, detail_log("resnet", "SingleStream"), ROUNDS)
        supplies = "[{PowerCapacityWatts: 300}, {PowerCapacityWatts: 500}, {PowerCapacityWatts: 400}]"
        files["closed/Org/systems/box_power.yaml"] = [f"rack: [{{Min PSUs Needed: 2, PSUs: {supplies}}}]"]
        answer = self.audit(files, "--csv", "summary.csv")
        self.assert_finds(answer)
        # 200 W for 600 s over 600,000 queries, of which MultiStream takes 8 at a time.
        self.assertEqual((answer["results"][0]["power"], answer["results"][0]["power_unit"]), (1600, "millijoules"))
        with (self.root / "summary.csv").open() as table:
            rows = [(row["Units"], row["design_power_watts"]) for row in csv.DictReader(table)]
        self.assertEqual(rows[:2], [("Latency (ms)", "900"), ("millijoules", "900")])
        for name, old, new in [
            ("power/server.json", "1.11.1", "1.10.0"),
            ("power/server.json", "YokogawaWT310", "Other"),
            ("power/server.json", '"device_type": 49', '"device_type": 77'),
            ("power/server.json", "SR,A,0.5", "SR,A,Auto"),
            ("power/server.json", str(made_up.BEGIN + 620), str(made_up.BEGIN + 621)),
            ("power/client.json", '"server.py": "c', '"server.py": "d'),
            ("power/client.json", "1" * 32, "3" * 32),
            ("ranging/spl.txt", "200.0", "201.0"),
        ]:
            path = f"{folder}/performance/{name}"
            edited = files | {path: [line.replace(old, new) for line in files[path]]}
            with self.subTest(old):
                self.assert_finds(self.audit(edited), "error[power-session]")
                self.assert_finds(self.ask("audit", ".", "--skip-power-check"))

    def test_endpoints_results(self) -> None:
        def submission(score: object = 0.79, kind: str = "online", **changes: object) -> Files:
            model = f"{BOX}/qwen3-vl-235b-a22b"
            offline = made_up.endpoints(f"{model}/Offline", 48289, {"f1": 0.79}, "offline")
            return organisation() | offline | made_up.endpoints(f"{model}/Interactive", 8000, score, kind, **changes)

        answer = self.audit(submission())
        self.assert_finds(answer)
        self.assertEqual(list(figures(answer).values()), [(99.5, "Queries/s"), (100, "Samples/s")])
        self.assert_finds(self.audit(submission(0.77)), "error[accuracy-missed]")
        slow = submission(latency={"early_stopping_percentiles": {"99": 1.6e9}})
        self.assert_finds(self.audit(slow), "error[latency-limit]")
        self.assert_finds(self.audit(without(submission(), "Offline/config.yaml")), "error[missing-key]")

    def test_the_csv_has_the_official_columns_and_keeps_text_as_text(self) -> None:
        files = datacenter() | organisation(system_name='=1+"1"', hw_notes="a", sw_notes="b")
        self.audit(without(files, f"{LLAMA}/Offline"), "--csv", "summary.csv", "--private-ids")
        with (self.root / "summary.csv").open() as table:
            (row,) = csv.DictReader(table)
        expected = {
            "SystemName": '\'=1+"1"',
            "Result": "4040.0",
            "Units": "Samples/s",
            "Accuracy": "ACCURACY: 97.9",
            "total_accelerators": "8",
            "notes": "a. b",
            "version": "v6.1",
            "PrivateID": "rich-moor-567f",
        }
        self.assertEqual((len(row), {name: row[name] for name in expected}), (31, expected))
        self.assertEqual(list(self.root.rglob("privateid.json")), [])

    def test_each_format_shows_the_chosen_findings_as_text(self) -> None:
        self.write(moved(without(datacenter(), "calibration"), "whisper", "<script>\x1b"))
        for form in ("text", "markdown", "github"):
            done = self.mlcomply("audit", ".", "--format", form, "--ignore", "missing-evidence", "--report", "r.html")
            for shown in (done.stdout, (self.root / "r.html").read_text()):
                self.assertIn("unknown-benchmark", shown)
                self.assertNotIn("calibration", shown)
                self.assertNotIn("\x1b", shown)
        self.assertNotIn("<script", (self.root / "r.html").read_text())

    def test_checking_nothing_is_no_pass(self) -> None:
        self.write(organisation())
        (self.root / "closed/Org/results").mkdir()
        for flags in ([], ["--submitter", "Other"]):
            done = self.mlcomply("audit", ".", "--usage", "inference", *flags)
            self.assertEqual((done.returncode, done.stdout), (2, ""))

    def test_a_result_outside_a_submission_says_what_is_left_out(self) -> None:
        self.write(result("try", "whisper", "Offline"))
        done = self.mlcomply("check", "try", "--format", "json")
        self.assert_finds(json.loads(done.stdout), "advice[not-checked]")
        self.assertIn("taking the model for whisper", done.stderr)


if __name__ == "__main__":
    unittest.main()
