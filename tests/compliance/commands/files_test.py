#!/usr/bin/env python3
"""A command writes only the files that it is asked for, each whole or not at all."""

import unittest

from generated_runs import RESULT, FolderTest, llama


class FilesTest(FolderTest):
    def setUp(self):
        super().setUp()
        self.write_submission()

    def test_reading_writes_nothing(self):
        before = self.contents()
        for command in ("check", "score", "show", "plan llama31_8b --batch 32", f"compare {RESULT}"):
            self.assertEqual(self.run_program(f"{command} {RESULT}").status, 0, command)
        self.assertEqual((self.run_program("audit Org").status, self.contents()), (0, before))

    def test_a_write_that_fails_keeps_the_earlier_file(self):
        for command, path in {
            "audit Org --report page.html": "page.html",
            "audit Org --csv table.csv": "table.csv",
            "audit Org --xlsx table.xlsx": "table.xlsx",
            f"score {RESULT} --committee-factor 1.5 --write-scaling": RESULT + "/scaling.json",
        }.items():
            self.write(path, "earlier")
            before = self.contents()
            answer = self.run_program(command, before="ulimit -f 0")
            self.assertEqual((answer.status, self.contents()), (2, before), answer)
            self.assertEqual(self.run_program(command).status, 0)
            self.assertNotEqual((self.root / path).read_bytes(), b"earlier")

    def test_a_forgotten_argument_costs_no_log(self):
        self.write("run.html", llama())
        before = self.contents()
        log = RESULT + "/result_0.txt"
        for flag in (f"--report {log}", f"--csv {log}", f"--xlsx {log}", f"--log_output {log}", "--report run.html"):
            self.assertEqual((self.run_program(f"audit {flag} Org").status, self.contents()), (2, before), flag)


if __name__ == "__main__":
    unittest.main()
