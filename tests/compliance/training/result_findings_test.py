#!/usr/bin/env python3
"""What score and audit say beyond the official tools, and what they refuse to pass."""

import csv
import gzip
import json
import unittest

from generated_runs import DISCLOSURES, INTERVAL, RESULT, FolderTest, Log, llama

TOO_FAST = [llama(index, range(INTERVAL, 13 * INTERVAL, INTERVAL)) for index in range(10)]


def points(means, **hyperparameters):
    point = {"Benchmark": "llama31_8b", "Hyperparams": hyperparameters}
    runs = {batch: [mean - 1500, mean + 1500] * 10 for batch, mean in means.items()}
    return json.dumps({str(batch): point | {"BS": batch, "Epochs to converge": runs[batch]} for batch in means})


class ConvergenceTest(FolderTest):
    def test_a_point_that_the_official_pruning_misses(self):
        self.write_submission()
        self.write("p.json", points({16: 120_000, 32: 200_000, 48: 290_000, 64: 300_000}))
        for command in (f"score {RESULT}", "audit Org"):
            judged = self.judge(command + " --custom_rcps p.json")
            self.assertEqual([each["rule"] for each in judged["findings"]], ["too-fast", "rcp-pruning"])
            self.assert_has(judged["findings"][1]["message"], "batch 32", "from 16 to 64", "180,000", "runs pass")
            self.only(self.judge(command + " --custom_rcps p.json --rcp_pass convex_rcps"), "rcp-pruning")

    def test_a_keys_name_in_another_record_is_not_that_key(self):
        for name in ("global_batch_size", "submission_benchmark", "eval_error"):
            logs = [llama(index).annotate("run_stop", file=f"log_{name}.py") for index in range(10)]
            self.write_runs("d/result_{}.txt", logs)
            judged = self.judge("score d")
            finding = self.only(judged, "official-crash", "fail")
            self.assertEqual((judged["convergence"]["batch"], judged["rcp"]), (32, "pass"))
            self.assertAlmostEqual(judged["score"], 16.125)
            self.assertEqual(finding["line"], logs[0].line_of("run_stop"))
            self.assertIn(f"log_{name}.py", finding["message"])

    def test_the_official_reading_binds_and_the_right_one_is_given(self):
        for logged, verdict in ((8, "pass"), (128, "fail")):
            self.write_runs("d/result_{}.txt", (llama(i, eval_global_batch_size=logged) for i in range(10)))
            self.assertIn("pass with batch 32", self.only(self.judge("score d"), "misread-record", verdict)["message"])

    def test_the_deviation_is_given_with_its_method(self):
        self.write_submission()
        self.assert_has(self.run_program(f"score {RESULT}").out, "untrimmed", "July 2024")

    def test_reference_points_are_held_to_the_rules(self):
        self.write_submission()
        for end_rate, beta, keys in ((1e-4, 0.9, []), (4e-5, 0.8, ["opt_adamw_beta_1", "opt_end_learning_rate"])):
            rates = {"opt_end_learning_rate": end_rate, "opt_base_learning_rate": 1e-3}
            self.write("p.json", points({32: 180_000}, opt_adamw_beta_1=beta, **rates))
            findings = self.judge(f"score {RESULT} --custom_rcps p.json")["findings"]
            self.assertEqual(
                [(each["rule"], each["key"]) for each in findings], [("rcp-breaks-rules", k) for k in keys]
            )

    def test_built_in_points_are_held_to_the_rules_of_each_round(self):
        self.assertEqual(self.run_program("rules gpt_oss_20b --ruleset 6.1.0").out.count("[rcp-breaks-rules]"), 2)
        for arguments in ("gpt_oss_20b --ruleset 6.0.0", "llama31_8b", "flux1", "qwen35_397b_grpo"):
            self.assertNotIn("rcp-breaks-rules", self.run_program("rules " + arguments).out)

    def test_a_committees_factor_is_shown_apart(self):
        self.write_submission()
        judged = self.judge(f"score {RESULT} --committee-factor 1.25 --write-scaling")
        self.assertEqual((judged["scaling"], judged["computed_scaling"]), (1.25, 1))
        self.assertAlmostEqual(judged["score"], 16.125 * 1.25)
        self.assertIn("--committee-factors", self.only(self.judge("audit Org"), "stale-scaling")["help"])
        judged = self.judge("audit Org --committee-factors")
        self.assert_clean(judged)
        self.assertAlmostEqual(judged["results"][0]["score"], 16.125 * 1.25)
        self.assertIn("committee", self.run_program("audit Org --committee-factors").out)
        self.assertEqual(self.run_program(f"score {RESULT} --committee-factor 0").status, 2)


class PowerTest(FolderTest):
    def test_each_fault_of_the_readings_is_said(self):
        self.write_runs("d/result_{}.txt")
        for index in range(10):
            meter = Log({}, [], llama(index).all("run_start")[0]["time_ms"])
            meter.records, meter.now = [], meter.now - 20_000
            meter.add("power_measurement_start")
            for _ in range(20):
                meter.now += 30_000
                meter.add("power_reading", 500)
            self.write(f"d/power/result_{index}/node_0.txt", meter)
        self.assert_has(self.only(self.judge("score d"), "power-gap")["message"], "cover 600 s", "every 30 s")
        self.write("d/power/result_2/node_1.txt.gz", "")
        self.assertIn("d/power/result_2/node_1.txt.gz", self.run_program("score d").out)


class AuditTest(FolderTest):
    def test_checking_no_result_is_no_pass(self):
        self.write_submission()
        self.assertIn("--ruleset 5.1.0", self.run_program("audit Org --ruleset 5.0.0").err)
        (self.root / RESULT).rename(self.root / "Org/results/box/llama_8b")
        answer = self.run_program("audit Org")
        self.assertEqual((answer.status, answer.out), (2, ""))
        self.assert_has(answer.err, "no result was checked", "llama_8b", "llama31_8b")

    def test_an_untested_convergence_is_said(self):
        logs = [llama(i, submission_division="open").change("eval_accuracy", value=i / 11) for i in range(10)]
        self.write_submission(logs, division="open")
        self.assertIn("not tested", self.run_program("audit Org").out)
        self.write("p.json", points({32: 180_000}))
        self.only(self.judge("audit Org --custom_rcps p.json"), "not-checked")

    def test_a_gzipped_result_is_one_without_records(self):
        self.write_submission()
        self.write(RESULT + "/result_1.txt", gzip.compress(llama(1).text().encode()))
        finding = self.only(self.judge("audit Org"), "official-crash", "fail")
        self.assert_has(finding["file"] + finding["message"], "result_1.txt", "gzip")
        self.assert_clean(self.judge(f"score {RESULT}"))

    def test_an_unreadable_result_folder_is_named(self):
        self.write_submission()
        (self.root / RESULT).chmod(0)
        answers = [self.run_program(command, unprivileged=True) for command in ("audit Org", f"score {RESULT}")]
        (self.root / RESULT).chmod(0o755)
        for answer in answers:
            self.assertEqual(answer.status, 2)
            self.assert_has(answer.err, RESULT, "Permission denied")

    def test_an_ignored_waiver_says_what_it_would_do(self):
        self.write_submission(TOO_FAST)
        for folder, text, outcome in [
            (RESULT, "rcp-bypass\n", "would pass"),
            (RESULT, "--rcp_bypass", "would pass"),
            ("Org", "rcp-bypass", "would pass"),
            ("Org/results", "rcp-bypass", "would pass"),
            (RESULT, "seed-checker-bypass\r\n", "would still fail"),
        ]:
            file = self.write(folder + "/package_checker_params", text)
            judged = self.judge("audit Org")
            self.assertEqual((judged["verdict"], judged["waivers"]), ("fail", []))
            self.assertIn(outcome, judged["findings"][-1]["message"])
            file.unlink()

    def test_identity_names_the_description_and_compares_the_status(self):
        self.write_submission(llama(i, submission_org="Acme", submission_status="cloud") for i in range(10))
        judged = self.judge("audit Org")
        self.assert_has(self.only(judged, "identity-mismatch")["message"], "systems/box.json")
        self.assertEqual({each["key"] for each in judged["findings"]}, {"submission_org", "submission_status"})
        self.write_submission(llama(i, submission_status="onprem") for i in range(10))
        self.assert_clean(self.judge("audit Org"))

    def test_placeholders_in_logs_and_descriptions(self):
        self.write_submission((llama(i, submission_org="ORG_PLACEHOLDER") for i in range(10)), system_name="TODO")
        judged = self.judge("audit Org")
        self.only(judged, "placeholder")
        self.assertEqual({each["key"] for each in judged["findings"]}, {"submission_org", "system_name"})

    def test_source_lines_must_exist(self):
        def audited(**source):
            self.write_submission(llama(index).annotate("run_start", **source) for index in range(10))
            return self.judge("audit Org")

        self.assertIn(
            "run_start names line 31 of train.py, which has 30 lines",
            self.only(audited(lineno=31), "source-line")["message"],
        )
        self.assert_clean(audited(lineno=30))
        self.assert_clean(audited(lineno=900, file="/usr/lib/python3/site-packages/nemo/train.py"))
        self.assert_clean(audited(lineno=900, file="/opt/library/callbacks.py"))
        code = self.root / "Org/benchmarks/llama31_8b/implementations/torch"
        (code / "train.py").rename(code / "main.py")
        self.assertIn("none of the source files", self.only(self.judge("audit Org"), "source-line")["message"])

    def test_a_submission_without_code_gets_advice(self):
        self.write_submission()
        (self.root / "Org/benchmarks").rename(self.root / "Org/code")
        self.assertIn("benchmarks/", self.only(self.judge("audit Org"), "missing-code")["message"])

    def test_from_6_1_on_a_result_has_the_frameworks_output_and_its_configuration(self):
        def advice(output, flags):
            self.write_submission(output + llama(index, **DISCLOSURES).text() for index in range(10))
            return {(each["rule"], each["key"]) for each in self.judge("audit Org " + flags)["findings"]}

        self.assertEqual(advice("", "--ruleset 6.0.0"), set())
        self.assertEqual(advice("step 1\n", "--ruleset 6.1.0"), {("missing-code", "config_filename")})
        self.write("Org/benchmarks/llama31_8b/implementations/torch/config_box.sh", "")
        self.assertEqual(advice("step 1\n", "--ruleset 6.1.0"), set())
        self.assertEqual(advice("\n:::SYSJSON {}\n", "--ruleset 6.1.0"), {("records-only", None)})

    def test_a_second_results_folder_is_named(self):
        self.write_submission()
        self.write_runs("Org/Results_new/box/llama31_8b/result_{}.txt", TOO_FAST)
        self.assertEqual(self.only(self.judge("audit Org"), "not-checked")["file"], "Org/Results_new")

    def test_a_seed_under_another_name_is_shown(self):
        self.write_submission(llama(index).change("seed", key="random_seed") for index in range(10))
        self.assertEqual(self.only(self.judge("audit Org"), "missing-seed", "fail")["line"], llama().line_of("seed"))

    def test_a_null_is_an_empty_cell(self):
        self.write_submission(hw_notes=None, sw_notes=None)
        self.run_program("audit Org --csv t.csv")
        (row,) = csv.DictReader((self.root / "t.csv").read_text().splitlines())
        self.assertEqual(row["notes"], "")


if __name__ == "__main__":
    unittest.main()
