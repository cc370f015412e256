"""Our verdicts, from the built-in rules and through --config, against the official checker's."""

import contextlib
import json
import math
import os
import pathlib
import random
import subprocess

import pytest
from made_up_logs import made_up_log, spell
from mlperf_logging import benchmark_meta
from mlperf_logging.compliance_checker import mlp_compliance, mlp_parser

TOOL = os.environ.get("MLCOMPLY", "bazel-bin/compliance/mlcomply")
RULES = pathlib.Path(mlp_compliance.__file__).parent
RULESETS = sorted(tuple(folder.name.split("_")) for folder in RULES.glob("*_?.?.?"))
EDITS_PER_BENCHMARK = int(os.environ.get("MLCOMPLY_EDITS", "10"))
ODD_VALUES = [None, True, False, 0, -1, 1, 2, 0.5, "", "1", "sgd", "open", [], [1, 2], {}, math.nan, math.inf]


def official_verdict(path, usage, ruleset):
    mlp_compliance.enqueued_configs.clear()
    checker = mlp_compliance.make_checker(usage, ruleset, True, False)
    with contextlib.suppress(Exception):
        if checker.check_file(str(path), f"{usage}_{ruleset}/common.yaml"):
            return "pass"
    return "fail"


def our_answers(paths, usage, ruleset, *flags):
    command = [TOOL, "check", "--format=json", "--usage", usage, "--ruleset", ruleset, *flags, *paths]
    lines = subprocess.run(command, capture_output=True, check=False).stdout.splitlines()
    answers = {answer["path"]: answer for answer in map(json.loads, lines)}
    return [answers.get(str(path), {"verdict": "refused", "findings": []}) for path in paths]


def values_near(value):
    if isinstance(value, dict):
        return [value | {name: other} for name in value for other in values_near(value[name])] + ODD_VALUES
    if isinstance(value, list):
        return [value[:1], value + value, value[::-1], *ODD_VALUES]
    if not isinstance(value, int | float) or not math.isfinite(value):
        return [str(value).upper(), *ODD_VALUES]
    near = [value + 1, value - 1, value * 2, value / 2, value * 1.5, value * 1.0001, value * 0.9999, -value]
    return [*near, float(value), math.nextafter(value, math.inf), str(value), *ODD_VALUES]


def edits_of(records, at):
    """Yields a description and a function that makes the log, for many edits of one record and its key."""
    hit = records[at]
    before, after = records[:at], records[at + 1 :]

    def replace(change, everywhere):
        return lambda: [
            each | change if each is hit or (everywhere and each["key"] == hit["key"]) else each for each in records
        ]

    yield "drop all", lambda: [each for each in records if each["key"] != hit["key"]]
    yield "drop", lambda: before + after
    yield "repeat", lambda: [*before, hit, hit, *after]
    yield "conflict", lambda: [*before, hit, hit | {"value": 7}, *after]
    yield "to top", lambda: [hit, *before, *after]
    yield "to end", lambda: [*before, *after, hit]
    yield "swap", lambda: [*before, *after[:1], hit, *after[1:]]
    for minutes in (-25, 25, 35, 250):
        yield f"{minutes} min later", replace({"time_ms": hit["time_ms"] + minutes * 60000}, False)
    for value in values_near(hit["value"]):
        yield f"value {value!r}", replace({"value": value}, True)
    for name in sorted(set(hit["metadata"]) - {"file", "lineno"}):
        others = {key: value for key, value in hit["metadata"].items() if key != name}
        yield f"no {name}", replace({"metadata": others}, False)
        for value in values_near(hit["metadata"][name]):
            yield f"{name} {value!r}", replace({"metadata": others | {name: value}}, False)


def disagreements(cases, usage, ruleset, folder):
    paths = [folder / f"{i}.txt" for i in range(len(cases))]
    for path, (_, records) in zip(paths, cases, strict=True):
        path.write_text(spell(records, ruleset))
    built_in = our_answers(paths, usage, ruleset)
    configured = our_answers(paths, usage, ruleset, "--config", RULES / f"{usage}_{ruleset}/common.yaml")
    found = []
    for path, (name, _), ours, through_config in zip(paths, cases, built_in, configured, strict=True):
        verdict = official_verdict(path, usage, ruleset)
        expected = {verdict, "refused"} if ours.get("benchmark") == "stable_diffusion" else {verdict}
        if ours["verdict"] != verdict or through_config["verdict"] not in expected:
            messages = [finding["message"] for finding in ours["findings"]]
            found.append(f"{name}: {verdict}, not {ours['verdict']} / {through_config['verdict']} {messages[:2]}")
    return found


@pytest.mark.parametrize("division", ["closed", "open"])
@pytest.mark.parametrize(
    ("ruleset", "benchmark"),
    [(each, name) for each in ("6.0.0", "6.1.0") for name in benchmark_meta.get_allowed_benchmarks("training", each)],
)
def test_edits_of_a_made_up_log(ruleset, benchmark, division, tmp_path):
    records = made_up_log(benchmark, division)
    clean = tmp_path / "clean.txt"
    clean.write_text(spell(records, ruleset))
    assert official_verdict(clean, "training", ruleset) == "pass"
    assert our_answers([clean], "training", ruleset)[0]["findings"] == []
    edits = [(f"{each['key']} {name}", make) for at, each in enumerate(records) for name, make in edits_of(records, at)]
    chosen = random.Random(benchmark + ruleset + division).sample(edits, min(len(edits), 20 * EDITS_PER_BENCHMARK))
    assert disagreements([(name, make()) for name, make in chosen], "training", ruleset, tmp_path) == []


def read_records(path, ruleset):
    scale = 1000 if ruleset == "0.6.0" else 1
    lines = mlp_parser.parse_file(path, ruleset)[0]
    return [
        {"time_ms": line.timestamp * scale, "key": line.key, **line.value}
        for line in lines
        if line.key != "tracked_stats"
    ]


@pytest.mark.parametrize(("usage", "ruleset"), [each for each in RULESETS if each[1] < "6"])
def test_edits_of_published_logs(usage, ruleset, published, tmp_path):
    """The shortest log of each benchmark, in both divisions."""
    logs = sorted(
        (published / f"{usage}_results_v{ruleset[:3]}").rglob("result_*.txt"),
        key=lambda path: (path.stat().st_size, path),
    )
    bases = {}
    for path in logs:
        if path.parent.name not in bases and official_verdict(path, usage, ruleset) == "pass":
            bases[path.parent.name] = read_records(path, ruleset)
    assert bases
    draw = random.Random(usage + ruleset)
    cases = []
    for benchmark, base in bases.items():
        for division in ("closed", "open"):
            records = [each | {"value": division} if each["key"] == "submission_division" else each for each in base]
            cases.append((f"{benchmark} {division}", records))
            keys = sorted({each["key"] for each in records})
            for key in draw.choices(keys, k=EDITS_PER_BENCHMARK):
                at = draw.choice([i for i, each in enumerate(records) if each["key"] == key])
                name, make = draw.choice(list(edits_of(records, at)))
                cases.append((f"{benchmark} {division} {key} (record {at}) {name}", make()))
    assert disagreements(cases, usage, ruleset, tmp_path) == []
