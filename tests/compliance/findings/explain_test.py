#!/usr/bin/env python3
"""Tests `mlcomply explain`, and runs the bad and the good input of each page."""

import json
import os
import pathlib
import re
import runpy
import subprocess
import tempfile
import unittest

from generated_runs import DAY_MS, DISCLOSURES, SYSTEM_FIELDS, llama

PROGRAM = pathlib.Path("compliance/mlcomply").absolute()
INFERENCE = runpy.run_path("tests/compliance/inference/made_up_inference.py")["files_of_the_pages"]()
RESULT = "Org/results/box/fashion_resnet"
DEMO = {
    "submission_benchmark": "fashion_resnet",
    "train_samples": 60000,
    "eval_samples": 10000,
    "opt_name": "sgd",
    "opt_base_learning_rate": 0.1,
}
LLAMA = {
    "submission_benchmark": "llama31_8b",
    "train_samples": 1000000,
    "eval_samples": 1024,
    "max_sequence_length": 8192,
    "max_steps": 1200000,
    "opt_name": "adamw",
    "opt_adamw_beta_1": 0.9,
    "opt_adamw_beta_2": 0.95,
    "opt_adamw_epsilon": 1e-5,
    "opt_adamw_weight_decay": 0.1,
    "opt_gradient_clip_norm": 1,
    "opt_base_learning_rate": 0.001,
    "opt_end_learning_rate": 0.0001,
    "opt_learning_rate_warmup_steps": 100,
    "opt_learning_rate_decay_steps": 1199900,
    "opt_learning_rate_decay_schedule": "cosine with linear warmup",
}


def record(time_ms, key, value=None, **metadata):
    return ":::MLLOG " + json.dumps({"time_ms": time_ms, "key": key, "value": value, "metadata": metadata})


def passing_log(settings, quality, progress, index=0):
    common = {"submission_org": "Org", "submission_platform": "box", "submission_division": "closed"}
    common.update(cache_clear=True, global_batch_size=128, gradient_accumulation_steps=1)
    return [
        *(record(2000, key, value) for key, value in {**common, **settings}.items()),
        record(2000, "seed", 70001 * (index + 1), file="train.py", lineno=40),
        record(3000, "init_start"),
        record(9000, "init_stop"),
        record(10000, "run_start"),
        record(10000, "epoch_start", **progress),
        *(record(68000, key, **progress) for key in ("epoch_stop", "eval_start", "eval_stop")),
        record(69000, "eval_accuracy", quality, **progress),
        record(70000 + 1000 * index, "run_stop", status="success"),
    ]


def passing_files():
    """The lines of each file that the introduction of docs/findings.md describes."""
    system = dict.fromkeys(SYSTEM_FIELDS.split(), "")
    system.update(submitter="Org", division="closed", status="Preview")
    system.update(number_of_nodes="1", host_processors_per_node="1", accelerators_per_node="0")
    readings = [record(1000 * second, "power_reading", 300) for second in range(10, 80)]
    return {
        "run.log": passing_log(DEMO, 0.904, {"epoch_num": 3}),
        "llama31_8b.log": passing_log(LLAMA, 3.29, {"samples_count": 12288}),
        "meter.txt": [record(9000, "power_measurement_start"), *readings],
        "Org/systems/box.json": [json.dumps(system)],
        "Org/benchmarks/fashion_resnet/implementations/own/README.md": ["It is made up."],
        **{f"{RESULT}/result_{i}.txt": passing_log(DEMO, 0.904, {"epoch_num": 3}, i) for i in range(5)},
    }


def submission_to_6_1():
    files = {
        "v6.1/Org/systems/box.json": passing_files()["Org/systems/box.json"],
        "v6.1/Org/benchmarks/llama31_8b/implementations/own/config_box.sh": ["export BATCH=32"],
    }
    for index in range(10):
        log = llama(index, **DISCLOSURES).shift(390 * DAY_MS)
        files[f"v6.1/Org/results/box/llama31_8b/result_{index}.txt"] = ["Loading the data.", *log.text().splitlines()]
    return files


def records_by_file(page, which):
    files = {}
    for line in page[which].splitlines():
        if in_result := re.fullmatch(r"result_(.)\.txt: (.*)", line):
            for index in range(5) if in_result[1] == "*" else [in_result[1]]:
                files.setdefault(f"{RESULT}/result_{index}.txt", []).append(in_result[2])
        elif not line.startswith("$ "):
            files.setdefault(page["command"].split()[-1], []).append(line)
    return files


def key_of(line):
    return json.loads(line.removeprefix(":::MLLOG "))["key"]


def spliced(log, records, keys):
    """The records stand where the first of the keys stood, or else before the last line."""
    at = next((i for i, line in enumerate(log) if key_of(line) in keys), len(log) - 1)
    return [*log[:at], *records, *(line for line in log[at:] if key_of(line) not in keys)]


def mlcomply(*arguments):
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, check=False)


def run_input(page, which, flags):
    of_inference = page["command"].endswith(("mlperf_log_detail.txt", "closed/Org"))
    files = dict(INFERENCE) if of_inference else submission_to_6_1() if "v6.1" in page["command"] else passing_files()
    good = records_by_file(page, "good")
    for path, records in records_by_file(page, which).items():
        files[path] = spliced(files[path], records, {key_of(line) for line in good[path]})
    script = "\n".join(line[2:] for line in page[which].splitlines() if line.startswith("$ "))
    with tempfile.TemporaryDirectory() as folder:
        for path, lines in files.items():
            pathlib.Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            pathlib.Path(folder, path).write_text("\n".join(lines) + "\n")
        environment = {**os.environ, "HOME": folder, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
        shell = {"cwd": folder, "env": environment, "capture_output": True, "text": True}
        subprocess.run(["bash", "-ec", script], check=True, **shell)
        return subprocess.run(["bash", "-c", f"{page['command']} {flags}"], check=False, **shell)


class ExplainTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        listed = mlcomply("explain", "--format", "json")
        assert listed.returncode == 0 and listed.stdout, listed.stderr
        cls.pages = {page["rule"]: page for page in map(json.loads, listed.stdout.splitlines())}

    def test_the_bad_input_gives_the_finding_with_its_severity(self):
        for rule, page in self.pages.items():
            with self.subTest(rule):
                done = run_input(page, "bad", "--format json")
                # It takes the severity of the findings that it stands for.
                severity = "error" if rule == "second-attempt" else page["severity"]
                found = [(each["severity"], each["rule"]) for each in json.loads(done.stdout)["findings"]]
                self.assertIn((severity, rule), found, done.stderr)
                done = run_input(page, "bad", "")
                # `watch` tells of findings beside its table, in which a silent run has a state of its own.
                shown = done.stdout + (done.stderr if " watch " in page["command"] else "")
                self.assertIn(" silent " if rule == "silent-run" else f"{severity}[{rule}]: ", shown)

    def test_the_good_input_gives_no_finding_at_all(self):
        for rule, page in self.pages.items():
            with self.subTest(rule):
                done = run_input(page, "good", "--format json")
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
                self.assertEqual(json.loads(done.stdout)["findings"], [])

    def test_the_manual_is_current(self):
        self.assertEqual(
            pathlib.Path("docs/findings.md").read_text(),
            mlcomply("explain", "--format", "markdown").stdout,
            "run: tools/bazel run //compliance:mlcomply -- explain --format markdown > docs/findings.md",
        )

    def test_each_page_is_of_a_rule_in_the_table(self):
        source = "".join(file.read_text() for file in pathlib.Path("compliance/findings/pages").iterdir())
        self.assertCountEqual(re.findall(r"^  ([a-z-]+):$", source, re.MULTILINE), list(self.pages))

    def test_each_format_shows_the_whole_page(self):
        for rule, page in self.pages.items():
            self.assertEqual(json.loads(mlcomply("explain", rule, "--format", "json").stdout), page)
            for form in ("text", "markdown"):
                shown = " ".join(mlcomply("explain", rule, "--format", form).stdout.split())
                for field, text in page.items():
                    self.assertTrue(text, (rule, field))
                    self.assertIn(" ".join(text.split()), shown)

    def test_without_an_id_it_lists_all(self):
        rows = [line.split(maxsplit=2) for line in mlcomply("explain").stdout.splitlines()]
        self.assertEqual(rows, [[rule, page["severity"], page["summary"]] for rule, page in self.pages.items()])

    def test_a_wrong_id_gets_the_nearest(self):
        for given, nearest in {
            "wrong_valeu": "wrong-value, ",
            "TOO-FAST": "too-fast, ",
            "error[too-fast]": "too-fast;",
            "seed": "missing-seed, bad-seed, repeated-seed, weak-seeds, wrong-seed;",
        }.items():
            done = mlcomply("explain", given)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(f"the nearest: {nearest}", done.stderr)
        self.assertNotIn("\x1b", mlcomply("explain", "\x1b[2J").stderr)

    def test_findings_point_to_explain_once_and_only_in_a_notice(self):
        for rule in ("wrong-value", "provisional", "too-many-failed-runs"):
            done = run_input(self.pages[rule], "bad", "")
            self.assertEqual(re.findall(r"mlcomply explain (\S+)", done.stderr), [rule])
            self.assertNotIn("mlcomply explain", done.stdout)
            for which, flags in (("good", ""), ("bad", "--quiet"), ("bad", "--format json")):
                self.assertNotIn("mlcomply explain", run_input(self.pages[rule], which, flags).stderr)

    def test_advice_of_a_users_own_points_to_no_page(self):
        rules = "{rounds: demo 1.0.0, rules: [{key: opt_name, equals: adam, advice: house-style}]}"
        page = {"command": "mlcomply check --rules own.yaml run.log", "bad": f"$ echo '{rules}' > own.yaml", "good": ""}
        done = run_input(page, "bad", "")
        self.assertIn("advice[house-style]", done.stdout)
        self.assertNotIn("mlcomply explain", done.stderr)


if __name__ == "__main__":
    unittest.main()
