#!/usr/bin/env python3
"""For every benchmark of every round, a log that follows `plan` passes `check`, with no advice on its schedule."""

import json
import re
import subprocess
import unittest

from generated_runs import FolderTest

OPENING = ("init_start", "init_stop", "run_start")
BLOCK = ("block_start", "epoch_start", "epoch_stop", "eval_start", "eval_stop", "eval_accuracy", "eval_error")
LIFECYCLE = (*OPENING, *BLOCK, "block_stop", "run_stop", "save_model", "eval_result", "weights_initialization")
# A plan does not say which metadata a record needs; `rules` does.
METADATA = {"method": "discard"}
LITERAL = re.compile(r'"[^"]*"|(?<![\w.])-?\d+(?:\.\d+)?(?:e[-+]?\d+)?')


class Submitter:
    """Logs what the plan fixes, where the plan says. For what it leaves open, it takes a value that a finding names."""

    def __init__(self, plan, tensors):
        self.plan, self.tensors = plan, tensors
        self.fixed = {"submission_benchmark": plan["benchmark"], "submission_division": "closed"}
        self.fixed |= {"global_batch_size": plan["batch"]} | plan["settings"]
        keys = [choices[0] for choices in plan["keys"]] + [choice["key"] for choice in plan["choices"]]
        self.quality_key = "eval_error" if "eval_error" in keys else "eval_accuracy"
        self.chosen = {key: 1 for key in keys if key not in self.fixed and key not in LIFECYCLE}
        self.chosen[self.quality_key] = 1
        for choice in plan["choices"]:
            if re.search(r"the length of|\[\d\] is", choice["condition"]):
                self.chosen[choice["key"]] = [40, 50]
            if quotient := re.fullmatch(rf"(?:{plan['batch']}|global_batch_size) / (\w+)", choice["condition"]):
                self.chosen[quotient[1]] = plan["batch"] // self.fixed[choice["key"]]
        self.tried = set()

    def records(self):
        settings = {key: value for key, value in (self.fixed | self.chosen).items() if self.is_called_for(key)}
        quality = settings.pop(self.quality_key)
        schedule = self.plan["schedule"] or {"first": 1, "every": 1}
        yield from ((key, settings[key], METADATA) for key in sorted(settings, key=self.rank))
        yield from (("weights_initialization", None, {"tensor": name}) for name in self.tensors)
        yield from ((key, None, {}) for key in OPENING)
        for number in range(3):
            at = {"epoch_num": number + 1, "first_epoch_num": number + 1, "epoch_count": 1, "step_num": number + 1}
            at |= {"samples_count": number + 1, self.plan["unit"]: schedule["first"] + number * schedule["every"]}
            yield from ((key, None, at) for key in BLOCK[:2])
            if ["save_model"] in self.plan["keys"]:
                yield "save_model", {"iteration": number + 1}, at
            yield from ((key, None, at) for key in BLOCK[2:5])
            if self.plan["benchmark"] == "stable_diffusion":
                yield from ((self.quality_key, 0.5, at | {"metric": metric}) for metric in ("FID", "CLIP"))
            else:
                is_pair = self.plan["benchmark"] == "maskrcnn"
                yield self.quality_key, {"BBOX": 0.5, "SEGM": 0.5} if is_pair else quality, at
            yield "block_stop", None, at
        yield "run_stop", None, {"status": "success"}
        if ["eval_result"] in self.plan["keys"]:
            yield "eval_result", None, {"iteration": 1, "timestamp": 0}

    def is_called_for(self, key):
        """Some keys go only with a certain choice, such as that of an optimizer."""
        conditions = [choice["condition"] for choice in self.plan["choices"] if choice["key"] == key]
        premises = re.findall(r"^if (\w+) is ([^:]*):", "\n".join(conditions), re.MULTILINE)
        if [key] in self.plan["keys"] or not premises:
            return True
        return any(self.chosen[name] == json.loads(value) for name, value in premises)

    def rank(self, key):
        """A value comes after those that it is computed from."""
        return "decay_steps" in key or "end_learning" in key or "sparse" in key or "per_prompt" in key

    def text(self):
        lines = []
        for second, (key, value, metadata) in enumerate(self.records(), 1):
            body = {"value": value, "metadata": metadata}
            if self.plan["ruleset"] == "0.6.0":
                lines.append(f":::MLL {second}.000 {key}: {json.dumps(body)}\n")
            else:
                lines.append(f":::MLLOG {json.dumps({'time_ms': 1000 * second, 'key': key} | body)}\n")
        return "".join(lines)

    def amend(self, finding):
        """Returns whether there was another value to try."""
        key = finding["key"]
        named = [json.loads(each) for each in LITERAL.findall(finding["expected"] or "")]
        numbers = [each for each in named if not isinstance(each, str)]
        for value in [*named, *(each * factor for each in numbers for factor in (1.001, 0.999)), True]:
            if key in self.chosen and finding["rule"] != "eval-schedule" and (key, repr(value)) not in self.tried:
                self.tried.add((key, repr(value)))
                self.chosen[key] = value
                return True
        return False


class PlanAgainstCheckTest(FolderTest):
    def benchmarks(self):
        """Yields the flags of each round with each of its benchmarks."""
        refusal = self.run_program("rules --ruleset 99.9").err
        for usage, number in re.findall(r"(\w+) (\d\.\d\.0)", refusal):
            flags = f"--usage {usage} --ruleset {number}"
            names = re.search(r"add to that: (.*)\.", self.run_program("rules " + flags).out)[1]
            yield from ((flags, name) for name in names.split(", "))

    def tensors(self, benchmark, flags):
        sheet = self.run_program(f"rules {benchmark} --division closed {flags}").out
        patterns = re.search(r"values of metadata tensor: (.*)", sheet)
        if not patterns:
            return ["weights"] * ("weights_initialization" in sheet)
        return subprocess.check_output(["bash", "-c", "echo " + patterns[1]], text=True).split()

    def follow(self, plan, tensors, flags):
        submitter = Submitter(plan, tensors)
        while True:
            findings = self.check(submitter.text(), flags)["findings"]
            if not sum(map(submitter.amend, findings)):
                return [(each["rule"], each["message"]) for each in findings]

    def test_a_log_that_follows_the_plan_has_no_finding(self):
        followed = scheduled = 0
        for flags, benchmark in self.benchmarks():
            if flags.endswith("0.5.0"):
                continue
            tensors = self.tensors(benchmark, flags)
            points = [int(each["batch"]) for each in self.judge(f"plan {benchmark} {flags}")["reference_points"]]
            points = points or [256]
            for batch in {points[0], (points[0] + points[-1]) // 32 * 16, points[-1]}:
                plan = self.judge(f"plan {benchmark} --batch {batch} {flags}")
                with self.subTest(flags=flags, benchmark=benchmark, batch=batch):
                    self.assertEqual(self.follow(plan, tensors, flags), [])
                followed, scheduled = followed + 1, scheduled + bool(plan["schedule"])
        self.assertTrue(followed > 250 and scheduled > 120, (followed, scheduled))

    def test_in_0_5_0_the_plan_has_each_key_that_check_asks_for(self):
        """That round's plans fix no value, and have no schedule."""
        flags = "--usage training --ruleset 0.5.0"
        names = [name for each, name in self.benchmarks() if each == flags]
        self.assertEqual(len(names), 7)
        for benchmark in names:
            plan = self.judge(f"plan {benchmark} --batch 32 {flags}")
            self.assertEqual((plan["settings"], plan["schedule"]), ({}, None))
            log = "".join(f":::MLPv0.5.0 {benchmark} 1.0 (a.py:1) {keys[0]}\n" for keys in plan["keys"])
            self.assertNotIn("missing-key", [each["rule"] for each in self.check(log, flags)["findings"]], benchmark)


if __name__ == "__main__":
    unittest.main()
