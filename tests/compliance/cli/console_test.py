#!/usr/bin/env python3
"""What the program prints, whatever the command."""

import re
import unittest

from generated_runs import FolderTest, llama

MARKERS = ("::error::a", "##[error]a", "##vso[task.complete]", ":::MLLOG")


class ConsoleTest(FolderTest):
    def test_no_name_or_value_becomes_a_workflow_command_or_a_record(self):
        verdicts, descriptions = ("text", "json", "markdown", "github"), ("text", "json")
        for marker in MARKERS:
            odd = {marker: marker, "opt_name": f"x\n{marker} y", "submission_platform": marker}
            logs = [llama(index, **odd).text().replace('":::MLLOG', r'":::\u004dLLOG') for index in range(10)]
            self.write_submission(logs, system_name=marker, division=marker)
            (self.root / "Org").rename(self.root / marker)
            self.write_runs(f"{marker}.jobs/{marker}{{}}.out", logs)
            self.write(f"{marker}.jobs/{marker}.txt", "no records\n")
            jobs = marker + ".jobs"
            for command, formats in {
                f"check {jobs} {marker}.absent": verdicts,
                f"score {jobs}": verdicts,
                f"audit {marker}": verdicts,
                f"show {jobs}": descriptions,
                f"compare {jobs}/{marker}0.out {jobs}/{marker}1.out": descriptions,
                f"plan llama31_8b --batch 32 {jobs}": descriptions,
                f"assemble --out {marker}.up {jobs}": descriptions,
                f"pack {marker}": descriptions,
                f"check {jobs} --level {marker}": ("text",),
                f"show {jobs} --{marker}": ("text",),
                f"rules {marker}": ("",),
                f"explain {marker}": ("",),
            }.items():
                for form in formats:
                    with self.subTest(command=command, form=form):
                        answer = self.run_program(command + (form and " --format " + form))
                        shown = answer.out + answer.err
                        self.assertTrue(shown)
                        if form == "github":
                            shown = re.sub(r"(?m)^::(error|warning|notice) file=\S+,title=[a-z-]+::", "own ", shown)
                        self.assertNotRegex(shown, r"(?m)^\s*::|##\[|##vso\[|:::ML")

    def test_the_help_lists_each_command_and_each_suites_options(self):
        overview = self.run_program("--help").out
        self.assert_has(overview, "Training and Inference")
        commands = re.findall(r"^  ([a-z]+)  ", overview, re.MULTILINE)
        self.assertLessEqual({"plan", "run", "watch", "check", "score", "assemble", "pack", "audit"}, set(commands))
        for command in commands:
            self.assertIn(f"mlcomply {command}", self.run_program(command + " --help").out)
        self.assertRegex(
            self.run_program("audit --help").out,
            r"(?s)Only for inference.*--skip-power-check.*Only for training.*--rcp-bypass",
        )

    def test_results_that_cannot_be_printed_are_no_pass(self):
        self.write("run.log", llama())
        answer = self.run_program("check run.log", before="exec > /dev/full")
        self.assertEqual(answer.status, 2)
        self.assertIn("cannot write the results", answer.err)


if __name__ == "__main__":
    unittest.main()
