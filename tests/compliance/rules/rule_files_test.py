#!/usr/bin/env python3
"""A rule file is read as YAML reads it, and is applied or named."""

import random
import unittest

from generated_runs import RESULT, FolderTest, llama

HEAD = "benchmark: llama31_8b\nrounds: 5.1.0\n"
FAILS = "rules: {key: opt_name, equals: sgd}\n"


class RuleFileTest(FolderTest):
    def with_rules(self, text, log=None, command="check run.log"):
        self.write("own.yaml", text)
        self.write("run.log", log or llama())
        return self.run_program(command + " --rules own.yaml")

    def test_scalars_are_read_as_yaml_reads_them(self):
        spellings = {
            **dict.fromkeys(("TRUE", "True", "yes", "On", "!!bool true"), True),
            **dict.fromkeys(("FALSE", "no", "off"), False),
            **dict.fromkeys((".9", "+0.9", "9.e-1", "!!float '0.9'"), 0.9),
            **dict.fromkeys(("+255", "0xFF", "0377", "255."), 255),
            **dict.fromkeys(("'TRUE'", "!!str TRUE"), "TRUE"),
            ".inf": float("inf"),
            "5.1.0": "5.1.0",
            "1e": "1e",
        }
        for spelling, value in spellings.items():
            for test, status in (("equals", 0), ("not", 1)):
                answer = self.with_rules(f"{HEAD}rules:\n- key: own\n  {test}: {spelling}\n", llama(own=value))
                self.assertEqual(answer.status, status, (spelling, answer))

    def test_a_file_for_another_benchmark_is_no_pass_before_the_end_either(self):
        for command in (
            "check --partial run.log",
            "check --follow --idle 0.1 run.log",
            "plan llama31_8b --batch 32 run.log",
        ):
            answer = self.with_rules(HEAD.replace("_8b", "-8b") + FAILS, command=command)
            self.assertEqual(answer.status, 2, answer)
            self.assertIn("own.yaml was not applied", answer.err)

    def test_each_spelling_of_a_number_gives_that_number(self):
        generator = random.Random(15)
        numbers = [generator.randrange(1, 10**9) for _ in range(100)]
        forms = ("+{}", "{:#x}", "0{:o}", "{}.", "+{:.9e}", "{}.0E0")
        lines = [f"- {{key: k{i}, equals: {generator.choice(forms).format(n)}}}\n" for i, n in enumerate(numbers)]
        for offset, errors in ((0, 0), (1, 100)):
            log = llama(**{f"k{i}": number + offset for i, number in enumerate(numbers)})
            answer = self.with_rules(HEAD + "rules:\n" + "".join(lines), log)
            self.assertEqual((answer.status, answer.out.count("error[")), (offset, errors))

    def test_what_readers_disagree_on_is_refused_with_its_line(self):
        for spelling in ("1_200_000", "1,200,000", "0b11", "0o17", "1_0.5e+3", "!money 3"):
            answer = self.with_rules(f"{HEAD}rules:\n- key: max_steps\n  not: {spelling}\n")
            self.assertEqual(answer.status, 2, spelling)
            self.assertIn("own.yaml:5: ", answer.err)

    def test_a_second_document_is_refused(self):
        for between in ("---\n", "...\n", "---\n---\n"):
            answer = self.with_rules(HEAD + between + HEAD + FAILS)
            self.assertEqual(answer.status, 2)
            self.assertIn("a second YAML document", answer.err)
        self.assertEqual(self.with_rules(f"---\n{HEAD}{FAILS}...\n---\n# The end.\n").status, 1)
        self.assertEqual(self.with_rules("{rounds: 5.1.0},").status, 2)

    def test_a_file_that_applied_to_no_log_is_no_pass(self):
        self.write_submission()
        for text, cause in {
            HEAD.replace("_", "-") + FAILS: 'spell its benchmark "llama31_8b"',
            HEAD.replace("5.1.0", "6.0.0") + FAILS: "training 5.1.0",
            "rounds: 5.0.0\n" + FAILS: "training 5.1.0",
            HEAD + FAILS.replace("rules", "open"): "none of its rules",
            HEAD + FAILS.replace("opt_name", "optimiser"): "none of its rules",
        }.items():
            for command in ("check run.log", "check Org", f"score {RESULT}", "audit Org"):
                answer = self.with_rules(text, command=command + " --quiet")
                self.assertEqual(answer.status, 2, (text, command))
                self.assert_has(answer.err, "own.yaml", cause)

    def test_a_file_need_not_be_for_each_log(self):
        self.write("open.log", llama(submission_division="open").change("eval_accuracy", value=0.5))
        text = HEAD + "closed: {key: opt_name, equals: adamw}\n"
        answer = self.with_rules(text, command="check --strict run.log open.log")
        self.assertEqual(answer.status, 0, answer)
        self.assertNotIn("own.yaml", answer.out + answer.err)
        self.write("spare.yaml", "benchmark: flux1\nrounds: 5.1.0\n" + FAILS)
        answer = self.with_rules(text, command="check run.log open.log --rules spare.yaml")
        self.assertEqual(answer.status, 0)
        self.assertIn("spare.yaml", answer.err)
        self.assertIn("1 not applied", answer.out)

    def test_a_misspelt_key_in_a_rule_is_shown(self):
        answer = self.with_rules(HEAD + "rules: [{key: seed, min: 0}, {key: opt_nmae, equals: sgd}]\n")
        self.assert_has(answer.out, "advice[misspelt-key]", "opt_nmae")

    def test_scoring_that_would_be_ignored_is_refused(self):
        self.assertEqual(self.with_rules(HEAD + "runs: 3\n" + FAILS).status, 2)
        self.assertEqual(self.with_rules(HEAD + "epoch_unit: tokens\n" + FAILS).status, 2)
        self.assertEqual(self.with_rules(HEAD + "epoch_unit: epochs\n" + FAILS).status, 1)
        self.assertEqual(self.with_rules(HEAD + "runs: 10\n" + FAILS).status, 1)

    def test_a_help_may_hold_a_formula(self):
        answer = self.with_rules(HEAD + "rules: {key: opt_name, equals: sgd, help: 'try {formula: max_steps / 4}'}\n")
        self.assertIn("help: try 300000\n", answer.out)


class OfficialRuleFileTest(FolderTest):
    def test_a_chain_into_another_round_is_named(self):
        for round_ in ("5.0.0", "5.1.0"):
            self.write(f"training_{round_}/more.yaml", "- KEY: {NAME: seed, REQ: EXACTLY_ONE}\n")
        chain = "- BEGIN: {{CODE: \"enqueue_config('training_{}/more.yaml')\"}}\n"
        self.write("training_5.1.0/common.yaml", chain.format("5.1.0"))
        self.assert_clean(self.check(llama(), "--config training_5.1.0/common.yaml"))
        self.write("training_5.1.0/common.yaml", chain.format("5.0.0"))
        finding = self.only(self.check(llama(), "--config training_5.1.0/common.yaml"), "other-round")
        self.assert_has(finding["message"], "training_5.0.0/more.yaml", "training_5.1.0/common.yaml")

    def test_files_without_a_rule_pass_nothing(self):
        self.write("run.log", llama())
        for text in ("", "- BEGIN: {CODE: 'pass'}\n", "[]\n---\n- KEY: {NAME: a, REQ: EXACTLY_ONE}\n"):
            self.write("common.yaml", text)
            self.assertEqual(self.run_program("check --config common.yaml run.log").status, 2, text)


if __name__ == "__main__":
    unittest.main()
