#!/usr/bin/env python3
"""One cause gives one finding, which points at its line; and advice on a log."""

import unittest

from generated_runs import DISCLOSURES, INTERVAL, FolderTest, grpo, llama

OFFICIAL_RULES = "- KEY: {NAME: seed, REQ: EXACTLY_ONE}\n- KEY: {NAME: opt_name, CHECK: \"v['value'] == 'adamw'\"}\n"


class NearMissTest(FolderTest):
    def test_a_missing_key_points_at_the_record_that_nearly_has_it(self):
        for key, logged in [
            ("opt_adamw_weight_decay", "opt_weight_decay"),
            ("opt_adamw_epsilon", "opt_adam_eps"),
            ("opt_base_learning_rate", "opt_base_lr"),
            ("gradient_accumulation_steps", "grad_accum_steps"),
            ("max_sequence_length", "max_seq_len"),
            ("max_steps", "max_training_steps"),
            ("eval_samples", "evaluation_samples"),
            ("train_samples", "samplesTrain"),
            ("opt_name", "name"),
        ]:
            for early in (False, True):
                log = llama().change(key, key=logged)
                if early:
                    log.records.insert(0, log.records.pop(log.line_of(logged) - 1))
                finding = self.only(self.check(log), "missing-key", "fail")
                self.assertEqual((finding["key"], finding["line"]), (key, log.line_of(logged)))
                self.assertIn(logged, finding["excerpt"])

    def test_another_key_is_no_near_miss(self):
        for key in ("opt_adamw_beta_1", "opt_end_learning_rate", "eval_samples"):
            self.assertIsNone(self.only(self.check(llama().change(key, key="note")), "missing-key", "fail")["line"])

    def test_an_optional_key_that_is_nearly_right_gets_advice(self):
        log = llama(lowest_numerical_precision_attention="fp3", lora_dropout=0.1)
        finding = self.only(self.check(log, "--ruleset 6.0.0"), "misspelt-key")
        self.assertEqual(finding["line"], log.line_of("lowest_numerical_precision_attention"))
        self.assert_clean(self.check(log, "--ruleset 5.1.0"))

    def test_a_member_that_is_nearly_right_is_named(self):
        log = llama().change("run_stop", metadata={"run_status": "success"})
        self.assertIn("run_status", self.only(self.check(log), "missing-field", "fail")["help"])


class RelaunchTest(FolderTest):
    def test_a_relaunch_is_one_finding_in_every_mode(self):
        self.write("training_5.1.0/common.yaml", OFFICIAL_RULES)
        for lines in (12, 23, 30, None):
            first = llama(0).text(lines)
            for flags in ("", "--partial", "--ruleset 5.1.0", "--config training_5.1.0/common.yaml"):
                with self.subTest(lines=lines, flags=flags):
                    judged = self.check(first + llama(1).text(), flags)
                    finding = self.only(judged, "second-attempt", "fail")
                    self.assertEqual((len(judged["findings"]), finding["line"]), (1, first.count("\n") + 1))
                    self.assertRegex(finding["message"], "passes by itself|has no error so far")

    def test_following_gives_each_launch_its_own_verdict(self):
        for lines, first in ((30, "fail"), (None, "pass")):
            self.write("run.log", llama(0).text(lines) + llama(1).text())
            runs = self.run_program("check run.log --follow --idle 0.1 --format json").objects()
            self.assertEqual({each["path"]: each["verdict"] for each in runs}, {"run.log": first, "run.log#2": "pass"})

    def test_the_last_of_several_attempts_is_judged_by_itself(self):
        cut = llama(0).text(30)[:-40] + "\n"
        judged = self.check(cut + llama(1).text(30) + llama(2, opt_name="sgd").text())
        finding = self.only(judged, "second-attempt", "fail")
        self.assert_has(finding["message"], "last of 3 at line 61", "fails by itself: opt_name")
        self.assertIn("tail -n +61", finding["help"])

    def test_a_relaunch_that_passes_officially_still_passes(self):
        log = llama(0).text(12) + llama(1, seed=104729).text().replace("17575050", "17575002")
        self.assertEqual(self.only(self.check(log), "second-attempt")["severity"], "warning")
        self.assertEqual(self.check(log, "--werror")["verdict"], "fail")

    def test_the_audit_still_sees_what_the_finding_stands_for(self):
        self.write_submission()
        self.write("Org/results/box/llama31_8b/result_0.txt", llama(0).text(30) + ":::MLLOG {}\n" + llama(11).text())
        self.assertIn("error[official-crash]", self.run_program("audit Org --seed-checker-bypass").out)


class CutLineTest(FolderTest):
    def test_a_cut_last_line_is_named_wherever_it_is_cut(self):
        whole, line = llama().text(), llama().text(1)
        for length in [*range(5, 12), *range(12, len(line) - 1, 17)]:
            verdict = "pass" if length < len(":::MLLOG ") else "fail"
            finding = self.only(self.check(whole + line[:length]), "malformed-record", verdict)
            self.assertEqual(finding["line"], whole.count("\n") + 1)
            self.assertIn("cut off", finding["message"])
        self.assert_clean(self.check(whole.rstrip()))

    def test_a_line_that_the_scheduler_has_ended_is_taken_for_cut(self):
        judged = self.check(llama().text(30)[:-30] + "slurmstepd: error: JOB CANCELLED\n")
        (finding,) = (each for each in judged["findings"] if each["rule"] == "malformed-record")
        self.assertIn("cut off", finding["help"])

    def test_many_malformed_records_hide_neither_a_cut_nor_a_crash(self):
        broken = "".join(f":::MLLOG {{{number}}}\n" for number in range(12))
        self.write_submission()
        self.write("Org/results/box/llama31_8b/result_0.txt", llama().text() + broken + ":::MLLOG {}\n:::MLLOG {")
        out = self.run_program("audit Org --seed-checker-bypass").out
        self.assert_has(out, "one more record", "error[official-crash]", "the last line is cut off")

    def test_a_broken_record_explains_only_its_own_key(self):
        log = llama().change("max_steps", key="note", value="max_steps").text().replace('"max_steps",', '"max_steps",,')
        self.assertEqual({each["rule"] for each in self.check(log)["findings"]}, {"malformed-record", "missing-key"})


class RoundTest(FolderTest):
    def test_a_wrong_ruleset_names_the_one_that_fits(self):
        for flags in ("--ruleset 4.1.0", "--ruleset 6.1.0", "--ruleset 0.6.0", "--ruleset 0.5.0", "--usage hpc"):
            judged = self.check(llama(), flags)
            self.assertEqual(judged["verdict"], "fail")
            self.assertEqual(sum("--ruleset 5.1.0" in each["help"] for each in judged["findings"]), 1, judged)

    def test_a_log_that_fails_in_its_own_round_too_is_not_sent_there(self):
        self.only(self.check(llama(opt_name="sgd", **DISCLOSURES), "--ruleset 6.1.0"), "wrong-value", "fail")

    def test_partial_does_not_wait_for_a_date_that_the_clock_cannot_give(self):
        log = llama(opt_name="sgd")
        for time_ms, record in enumerate(log.records):
            record["time_ms"] = time_ms
        findings = self.check(log.text(22), "--partial")["findings"]
        self.assertEqual([each["key"] for each in findings if each["severity"] == "error"], ["opt_name"])

    def test_partial_says_what_it_has_not_checked(self):
        self.write("run.log", "starting\n")
        self.assertEqual(self.run_program("check --partial run.log").status, 2)
        self.only(self.check(llama().text(4), "--partial"), "not-checked")


class AdviceTest(FolderTest):
    def test_every_missing_shifted_and_extra_evaluation_is_listed(self):
        points = [INTERVAL, 3 * INTERVAL + 32, 6 * INTERVAL, 6 * INTERVAL + 64, 7 * INTERVAL - 32]
        message = self.only(self.check(llama(points=points)), "eval-schedule")["message"]
        self.assert_has(message, "none at 24576, 49152, 61440;", "36864 is shifted to 36896", "due at 73792")
        self.assertIn("86016 is shifted to 85984", message)

    def test_a_vast_gap_is_counted(self):
        message = self.only(self.check(llama(points=[INTERVAL * 10**9])), "eval-schedule")["message"]
        self.assertIn(f"and {10**9 - 21} more", message)

    def test_training_after_the_time_of_run_stop(self):
        log = llama()
        log.all("run_stop")[0]["time_ms"] -= 200_000
        self.assertIn("200 s later", self.only(self.check(log), "training-after-stop")["message"])
        log = llama()
        log.now += 9000
        self.assert_clean(self.check(log.add("block_stop", samples_count=15 * INTERVAL)))
        self.only(self.check(log.add("block_start", samples_count=15 * INTERVAL)), "training-after-stop")

    def test_offline_evaluation_may_date_run_stop_back_to_the_passing_checkpoint(self):
        log = grpo([(4608, 0.6), (4864, 0.7), (5120, 0.71)])
        log.change("eval_accuracy", time_ms=log.now + 500_000)
        self.assert_clean(self.check(log.change("run_stop", time_ms=log.all("block_stop")[1]["time_ms"])))
        self.only(
            self.check(log.change("run_stop", time_ms=log.all("block_stop")[0]["time_ms"])), "training-after-stop"
        )

    def test_any_order_is_allowed_only_by_the_written_rules(self):
        finding = self.only(self.check(grpo([(4608, 0.6), (5120, 0.7)])), "wrong-value", "fail")
        self.assert_has(finding["help"], "any order", "4608 on")

    def test_an_open_run_passes_by_the_written_rules(self):
        finding = self.only(self.check(llama(submission_division="open")), "target-missed", "fail")
        self.assert_has(finding["help"], "the log passes by the written rules", "final quality of 3.25")
        judged = self.check(llama(submission_division="open", train_samples=""))
        self.assertNotIn("passes", " ".join(each["help"] for each in judged["findings"]))

    def test_a_quality_that_is_no_number_is_named_once(self):
        log = llama()
        for record in log.all("eval_accuracy")[3:6]:
            record["value"] = float("nan")
        judged = self.check(log)
        self.assertEqual(self.only(judged, "diverged")["line"], log.line_of("eval_accuracy") + 9)
        self.assertEqual(len(judged["findings"]), 1)

    def test_a_resumed_run_gets_advice_unless_its_rules_start_from_a_checkpoint(self):
        log = llama(init_checkpoint_step=2000)
        self.assertEqual(self.only(self.check(log), "resumed-run")["line"], log.line_of("init_checkpoint_step"))
        self.assert_clean(self.check(llama(init_checkpoint_step=0)))
        gpt3 = self.check(llama(init_checkpoint_step=4000, submission_benchmark="gpt3"))
        self.assertEqual(gpt3["ruleset"], "4.1.0")
        self.assertNotIn("init_checkpoint_step", [each["key"] for each in gpt3["findings"]])

    def test_placeholders(self):
        for name in ("8xSUBMISSION_PLATFORM_PLACEHOLDER", "your_platform", "<system>", "${SYSTEM}", "TODO", "changeme"):
            for key in ("submission_platform", "submission_org"):
                self.assertEqual(self.only(self.check(llama(**{key: name})), "placeholder")["key"], key)
        for name in ("1xMI300X", "Todorov Labs", "XXXL-8", "Yourke"):
            self.assert_clean(self.check(llama(submission_platform=name)))


if __name__ == "__main__":
    unittest.main()
