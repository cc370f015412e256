#!/usr/bin/env python3
"""Tests the audit of a whole round, the selection of findings, and the formats for reviewers."""

import csv
import re
import unittest
import zipfile
from xml.etree import ElementTree

from generated_runs import DAY_MS, RESULT, FolderTest, llama

HOSTILE = "=1+1 <img src=x> [a](http://b) @someone `` | _x0041_ \x1b[2J"


def runs(first, days=0, **settings):
    return [llama(index, **settings).shift(days * DAY_MS + first) for index in range(10)]


class ReviewTest(FolderTest):
    def add(self, path, logs, **fields):
        self.write_submission(logs, **fields)
        (self.root / path).parent.mkdir(exist_ok=True)
        (self.root / "Org").rename(self.root / path)

    def audit(self, arguments):
        answer = self.run_program(f"audit {arguments} --format json")
        return answer.status, {each["path"]: each for each in answer.objects()}

    def found(self, audit, rule):
        return [each for each in audit["findings"] if each["rule"] == rule]

    def test_each_organisation_gets_the_verdict_of_its_own_audit(self):
        self.add("round/A", runs(1))
        self.add("round/B", runs(2)[:9])
        self.write("round/docs/README.md", "text\n")
        status, audits = self.audit("round")
        self.assertEqual((status, [each["verdict"] for each in audits.values()]), (1, ["pass", "fail"]))
        self.assertEqual(audits, {path: self.judge("audit " + path) for path in ("round/A", "round/B")})
        self.add("round/.C", runs(3))
        answer = self.run_program("audit round --report round.html")
        self.assertIn("skipped round/.C", answer.err)
        self.assertIn("skipped round/docs", answer.err)
        self.assertRegex(answer.out, r"\n  FAIL +B +1 .*\n")
        page = (self.root / "round.html").read_text()
        self.assertRegex(page, r'(?s)<a href="#(\w+)">B</a>.*FAIL</span> B <[^/]*/span></summary>\s*<div id="\1">')
        self.assertLessEqual(set(re.findall(r'href="#(\w+)"', page)), set(re.findall(r' id="(\w+)"', page)))

    def test_an_organisation_that_cannot_be_checked_is_no_pass(self):
        self.add("round/A", runs(1))
        self.write("round/B/systems/box.json", "{}")
        (self.root / "round/C").symlink_to("nowhere")
        answer = self.run_program("audit round")
        self.assertEqual(answer.status, 2)
        self.assert_has(answer.out + answer.err, "round/B: ", "round/C: ", "1 passed, 0 failed, 2 not checked")

    def test_a_submission_that_lies_too_deep_is_named_in_every_format(self):
        self.add("round/A", runs(1))
        self.write("round/B/README.md", "text\n")
        self.add("round/B/Deep", runs(2))
        for form in ("text", "json", "markdown", "github"):
            answer = self.run_program(f"audit round --format {form} --report page.html")
            self.assertEqual(answer.status, 2)
            self.assertIn("round/B: it holds a submission one level too deep", answer.err)
        self.assert_has((self.root / "page.html").read_text(), "INCOMPLETE", "one level too deep")

    def test_a_round_is_the_newest_that_two_organisations_reach(self):
        def rounds(flags=""):
            return {each["ruleset"] for each in self.audit("round " + flags)[1].values()}

        for index, name in enumerate(("Old", "Older", "Oldest")):
            self.add("round/" + name, runs(index, days=-index))
        self.add("round/Undated", runs(3, days=-20000))
        self.add("round/New", runs(4, days=200))
        self.assertEqual(rounds(), {"5.1.0"})
        self.add("round/Newer", runs(5, days=201))
        self.assertEqual((rounds(), rounds("--ruleset 5.1.0")), ({"6.0.0"}, {"5.1.0"}))
        self.assertEqual(self.judge("audit round/Old")["ruleset"], "5.1.0")

    def test_one_wrong_clock_chooses_the_round_of_no_command(self):
        logs = runs(0)
        logs[3].shift(400 * DAY_MS)
        self.write_submission(logs)
        self.assertEqual(self.judge(f"check {RESULT}/result_3.txt")["ruleset"], "6.1.0")
        for command in (f"score {RESULT}", "audit Org", f"plan llama31_8b --batch 32 {RESULT}"):
            judged = self.judge(command)
            self.assertEqual((judged["ruleset"], judged["verdict"]), ("5.1.0", "pass"), command)
        self.assertEqual(self.judge(f"assemble --out new/Org {RESULT}")["audit"]["ruleset"], "5.1.0")

    def test_runs_of_an_earlier_round_get_advice_whatever_their_names(self):
        self.add("earlier/Former", runs(1, submission_org="Former")[::-1])
        self.add("round/A", runs(1)[:4] + runs(2)[4:])
        self.add("round/B", runs(3))
        for previous in ("earlier", "earlier/Former"):
            status, audits = self.audit("round --previous " + previous)
            found = self.found(audits["round/A"], "resubmitted-run")
            self.assertEqual((status, [each["file"][-5] for each in found]), (0, list("0123")))
            self.assertTrue(found[0]["found"].endswith("Former/results/box/llama31_8b/result_9.txt"))
            self.assertEqual(self.found(audits["round/B"], "resubmitted-run"), [])
        self.assertEqual(self.audit("round/A --strict")[0], 0)
        self.assertEqual(self.audit("round/A --strict --previous earlier")[0], 1)

    def test_a_previous_round_must_be_another_one_with_runs(self):
        self.add("round/A", runs(1))
        self.write("empty/README.md", "text\n")
        for previous, cause in {"round/A": "overlaps", "empty": "no finished run", "nowhere": "no folder"}.items():
            answer = self.run_program("audit round --previous " + previous)
            self.assertEqual((answer.status, answer.out), (2, ""))
            self.assertIn(cause, answer.err)

    def test_one_run_under_two_organisations_is_reported_to_both(self):
        self.add("round/A", runs(1))
        self.add("round/B", runs(2)[:9] + runs(1)[9:])
        for arguments in ("round", "round/A round/B"):
            audits = self.audit(arguments)[1]
            for own, other in ("AB", "BA"):
                (finding,) = self.found(audits["round/" + own], "duplicate-run")
                self.assertEqual(finding["found"], other + "/results/box/llama31_8b/result_9.txt")

    def test_a_hidden_error_is_counted_and_still_fails(self):
        self.write_submission(runs(0, submission_org="Other")[:9])
        for command in ("audit Org --ignore wrong-run-count", "audit Org --only identity-mismatch,too-fast"):
            audit = self.judge(command)
            self.only(audit, "identity-mismatch", "fail")
            self.assertEqual(audit["counts"], {"error": 1, "warning": 0, "advice": 9, "hidden": 1})
            for form in ("text", "markdown", "github"):
                answer = self.run_program(f"{command} --format {form} --report page.html")
                self.assertEqual(answer.status, 1)
                self.assertIn("1 error, 1 piece of advice (1 not shown)", answer.out)
                self.assertNotIn("wrong-run-count", answer.out + answer.err + (self.root / "page.html").read_text())
        checked = self.check(llama(max_steps=1), "--ignore wrong-value")
        self.assertEqual((checked["verdict"], checked["findings"]), ("fail", []))

    def test_an_id_must_exist_here_or_in_a_rule_file(self):
        self.write("run.log", llama())
        answer = self.run_program("check run.log --only wrong-valeu")
        self.assertEqual((answer.status, answer.out), (2, ""))
        self.assertIn("the nearest is wrong-value", answer.err)
        self.write("own.yaml", "{rounds: 5.1.0, rules: [{key: opt_name, equals: sgd, advice: house-style}]}")
        self.only(self.judge("check run.log --rules own.yaml --only house-style"), "house-style")

    def test_markdown_has_relative_paths_lines_and_sections_and_keeps_text_as_text(self):
        logs = runs(0, opt_name=HOSTILE)
        self.add("round/A", logs, division=HOSTILE)
        for given in (self.root / "round", "round/A/"):
            text = self.run_program(f"audit {given} --format markdown").out
            place = f"`{RESULT.replace('Org', 'A')}/result_3.txt:{logs[3].line_of('opt_name')}`"
            self.assert_has(text, "## FAIL `A`", place, "Training Rules 9.1", "@someone")
            outside_code = re.sub(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)", "", text)
            self.assertNotRegex(outside_code, "[`<@\x1b]|http")
            self.assertEqual(len({line.count("|") for line in text.splitlines() if line.startswith("|")}), 1)

    def test_the_workbook_has_the_tables_of_the_csv_with_text_as_text(self):
        self.add("round/A", runs(1), system_name=HOSTILE)
        self.add("round/B", runs(2), submitter="B")
        self.run_program("audit round --csv all.csv --xlsx all.xlsx")
        with zipfile.ZipFile(self.root / "all.xlsx") as book:
            self.assertIsNone(book.testzip())
            parts = {name: ElementTree.fromstring(book.read(name)) for name in book.namelist()}
        texts = ["".join(each.itertext()).replace("_x005F_", "_") for each in parts["xl/sharedStrings.xml"]]
        for number, name in enumerate(("all.csv", "all_detailed.csv"), 1):
            rows = list(csv.reader((self.root / name).read_text().splitlines()))
            self.assertEqual((len(rows), rows[2][3][:5]), (3, "'=1+1"))
            sheet = parts[f"xl/worksheets/sheet{number}.xml"]
            self.assertEqual(sheet.findall(".//{*}f"), [])
            for stored, row in zip(sheet.iterfind(".//{*}row"), rows, strict=True):
                for cell, shown in zip(stored, filter(None, row), strict=True):
                    value = cell.findtext("{*}v")
                    if cell.get("t") == "s":
                        self.assertEqual(texts[int(value)], shown.removeprefix("'"))
                    else:
                        self.assertEqual(float(value), float(shown))
            kinds = {cell.get("r"): cell.get("t") for cell in sheet.iterfind(".//{*}c")}
            self.assertEqual((kinds["D3"], kinds["M3"]), ("s", None))


if __name__ == "__main__":
    unittest.main()
