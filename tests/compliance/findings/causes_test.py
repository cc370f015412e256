#!/usr/bin/env python3
"""People see each cause once, with its places. JSON has each finding."""

import re
import unittest

from generated_runs import RESULT, FolderTest, llama


class CausesTest(FolderTest):
    def causes(self, command):
        """The severity and the id of each cause, which must be the same in text, in Markdown and on the page."""
        text = self.run_program(command + " --report page.html").out
        causes = re.findall(r"^(\w+)\[([a-z-]+)\]: ", text, re.MULTILINE)
        markdown = self.run_program(command + " --format markdown").out
        self.assertEqual(re.findall(r"^- \*\*(\w+)\*\* `([a-z-]+)`", markdown, re.MULTILINE), causes)
        self.assertEqual(re.findall(r"<b>(\w+)\[([a-z-]+)\]</b>", (self.root / "page.html").read_text()), causes)
        return causes

    def test_a_fault_of_every_log_is_one_cause_and_errors_come_first(self):
        self.write_submission(llama(index, submission_org="Other", opt_name="sgd") for index in range(10))
        self.assertEqual(
            self.causes("audit Org"),
            [("error", "too-many-failed-runs"), ("error", "wrong-value"), ("advice", "identity-mismatch")],
        )
        judged = self.judge("audit Org")
        self.assertEqual(judged["causes"], {"error": 2, "warning": 0, "advice": 1})
        self.assertEqual(judged["counts"], {"error": 11, "warning": 0, "advice": 10, "hidden": 0})
        self.assertEqual(len(judged["findings"]), 21)

    def test_each_place_of_an_error_is_listed_after_the_overview(self):
        self.write_submission(llama(index, opt_name="sgd" if index else "lion") for index in range(10))
        places = [f"{RESULT}/result_{index}.txt:{llama().line_of('opt_name')}" for index in range(10)]
        for form in ("text", "markdown", "github"):
            shown = self.run_program(f"audit Org --format {form} --report page.html").out
            self.assert_has(shown.replace(",line=", ":"), *places, "lion", "sgd", "2 errors")
        self.assert_has((self.root / "page.html").read_text(), *places)
        text = self.run_program("audit Org").out
        self.assertLess(text.index("box/llama31_8b"), text.index("error["))

    def test_faults_of_different_keys_stay_apart(self):
        self.write("run.log", llama(opt_name="sgd", max_steps=5))
        self.assertEqual(self.causes("check run.log"), [("error", "wrong-value")] * 2)

    def test_two_ranks_in_one_file_are_one_cause(self):
        log = llama()
        log.records = [record for record in log.records for _ in range(2)]
        self.assertGreater(self.check(log)["counts"]["warning"], 20)
        self.assertEqual(self.causes("check run.log"), [("warning", "repeated-key")])


if __name__ == "__main__":
    unittest.main()
