"""What the frameworks' callbacks share. tests/frameworks tries them in the frameworks."""

import json
import math
import queue
import random
import subprocess
import sys

import mlcomply
import numpy as np
import pytest
from mlcomply.integrations._options import Options
from mlcomply.integrations._progress import DataLayout
from mlcomply.integrations._rules import Rules, first_values
from mlcomply.integrations._run import Run
from mlcomply.integrations._schedule import Schedule, describe

RULESET = "5.1.0"
OBSERVED = {
    "train_samples": 64,
    "global_batch_size": 8,
    "gradient_accumulation_steps": 1,
    "lora_rank": 16,
    "lora_alpha": 32,
    "opt_adamw_weight_decay": 1e-4,
    "opt_gradient_clip_norm": 0.3,
    "opt_base_learning_rate": 0.1,
    "opt_learning_rate_training_steps": 100,
}
LAYOUT = DataLayout(8, 8, 64)
CLAIMS = {"org": "test", "platform": "cpu", "cache_clear": False}


class Rank0:
    """Its peers report `others` as their metric. It notes the log's last key at each barrier."""

    rank = 0

    def __init__(self, path, others=()):
        self.path, self.others, self.barriers, self.sent = path, others, [], queue.SimpleQueue()

    def gather(self, value):
        self.barriers.append(keys(self.path)[-1] if self.path.exists() and keys(self.path) else None)
        self.sent.put(value)
        return [value, *self.others] if isinstance(value, float) else [value]


class Rank1:
    """It receives what a Rank0 has sent."""

    rank = 1

    def __init__(self, first):
        self.sent = first.sent

    def gather(self, value):
        return [self.sent.get_nowait(), value]


def records(path):
    return [json.loads(line.removeprefix(":::MLLOG ")) for line in path.read_text().splitlines()]


def keys(path):
    return [each["key"] for each in records(path)]


def errors(path):
    return {
        (each.rule, each.key) for each in mlcomply.check(path, ruleset=RULESET).findings if each.severity != "advice"
    }


def options(path, **given):
    return Options("llama2_70b_lora", **{"file": path, "ruleset": RULESET, **CLAIMS, **given})


def train(given, ranks, losses=(2.0, 0.5, 0.4), observed=OBSERVED, step=0):
    """One step and one evaluation for each loss. Gives the number of the last step."""
    run = Run(given, ranks, LAYOUT.progress(step, step))
    run.start(lambda: observed)
    for loss in losses:
        run.begin_step()
        step += 1
        run.progress = LAYOUT.progress(step, step)
        if run.logs_step(step):
            run.log_number("train_loss", loss, step)
        run.begin_evaluation(10)
        if run.end_evaluation("loss", {"loss": np.float32(loss)}):
            break
    run.finish()
    return step


@pytest.fixture
def path(tmp_path):
    yield tmp_path / "result_0.txt"
    assert not mlcomply.enabled()


def test_the_package_imports_no_framework():
    code = "import sys, mlcomply.integrations._run; print({'torch', 'transformers', 'lightning'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_all_ranks_stop_at_the_target_and_barriers_enclose_the_clock(path):
    first = Rank0(path)
    assert train(options(path), first) == 2
    assert errors(path) == set()
    assert first.barriers[:2] == ["init_checkpoint_step", "run_start"]
    assert first.barriers[first.barriers.index("run_stop") - 1] == "eval_start"
    written = path.read_text()
    assert train(options(path), Rank1(first)) == 2
    assert (path.read_text(), first.sent.empty()) == (written, True)


def test_an_abort_reaches_every_rank(path):
    first = Rank0(path)
    for ranks in (first, Rank1(first)):
        with pytest.raises(mlcomply.ComplianceError, match="lora_rank is 8"):
            train(options(path, live_check="abort"), ranks, observed=OBSERVED | {"lora_rank": 8})
    assert keys(path)[-1] == "lora_rank"


def test_training_may_go_on_after_the_clock_stops(path):
    assert train(options(path, stop_at_target=False, loss_every_n=1), Rank0(path)) == 3
    assert (keys(path)[-1], keys(path).count("train_loss"), errors(path)) == ("run_stop", 2, set())


def test_a_missed_target_is_aborted(path):
    train(options(path), Rank0(path), losses=(math.nan, 2.0))
    assert records(path)[-1]["metadata"]["status"] == "aborted"
    with pytest.raises(mlcomply.ComplianceError, match="target"):
        train(options(path, live_check="abort", if_exists="overwrite"), Rank0(path), losses=(2.0,))


def test_what_is_missing_is_said_at_the_start_and_not_invented(path, capfd):
    run = Run(options(path, org=None), Rank0(path), LAYOUT.progress(0, 0))
    run.start(lambda: OBSERVED | {"lora_alpha": None})
    assert 'give it org=..., settings={"lora_alpha": ...}\n' in capfd.readouterr().err
    run.abandon()
    assert {("missing-key", "submission_org"), ("missing-key", "lora_alpha")} <= errors(path)


def test_what_is_observed_wins_over_what_is_given(path):
    given = options(path, settings={"lora_rank": 16, "lora_alpha": 32, "eval_samples": 99, "opt_name": "Adam"})
    train(given, Rank0(path), observed=OBSERVED | {"lora_rank": 4, "lora_alpha": None, "opt_name": "adam"})
    logged = first_values(path)
    assert [logged[key] for key in ("lora_rank", "lora_alpha", "eval_samples", "opt_name")] == [4, 32, 10, "Adam"]
    assert errors(path) == {("wrong-value", "lora_rank")}


@pytest.mark.parametrize(("others", "logged"), [((0.5,), True), ((None,), True), ((0.7,), False)])
def test_a_metric_on_which_the_ranks_differ_is_not_logged(path, others, logged):
    train(options(path), Rank0(path, others), losses=(0.5,))
    assert ("eval_accuracy" in keys(path)) == logged


def test_an_open_guard_gets_only_what_it_lacks(path):
    with mlcomply.ScopedLogger("llama2_70b_lora", ruleset=RULESET, file=path, live_check="abort"):
        mlcomply.log("submission_benchmark", "llama2_70b_lora")
        mlcomply.log("lora_rank", 16)
        with pytest.raises(mlcomply.Error, match="the open ScopedLogger has llama2_70b_lora"):
            train(Options("flux1"), Rank0(path))
        train(Options(**CLAIMS, settings={"lora_alpha": None}), Rank0(path))
        mlcomply.log("lora_alpha", 32)
    assert errors(path) == set()


def test_without_a_benchmark_or_a_guard_nothing_is_logged(path, capfd):
    assert train(Options(), Rank0(path)) == train(options(path, enabled=False), Rank0(path)) == 3
    assert (capfd.readouterr().err.count("nothing is logged"), path.exists()) == (1, False)


def test_a_killed_run_is_continued_in_its_log(path):
    train(options(path), Rank0(path), losses=(2.0,))
    with pytest.raises(mlcomply.Error, match="already holds a run"):
        train(options(path, if_exists="append"), Rank0(path), step=1)
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    train(options(path, if_exists="append"), Rank0(path), step=1)
    assert (errors(path), keys(path).count("run_start"), keys(path).count("eval_accuracy")) == (set(), 1, 3)


def test_only_whole_records_count_as_logged(path):
    path.write_bytes(
        b'\xef\xbb\xbf:::MLLOG {"key": "a", "value": 1}\r\n\n\xff\n:::MLLOG [1]\n:::MLLOG {"key": "b", "va'
    )
    assert first_values(path) == {"a": 1}


@pytest.mark.parametrize(
    ("benchmark", "ruleset", "good", "bad"),
    [("llama31_8b", "6.1.0", 3.3, 3.31), ("retinanet", "5.1.0", 0.34, 0.33), ("flux1", "6.0.0", 0.586, math.inf)],
)
def test_the_target_is_the_closed_divisions(benchmark, ruleset, good, bad):
    rules = Rules(benchmark, None, ruleset, None)
    assert [rules.reached({"submission_division": "open"}, each) for each in (good, bad, math.nan)] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("ruleset", ["3.1.0", "4.0.0", "4.1.0", "5.0.0"])
def test_earlier_rounds_accept_the_blocks(path, ruleset):
    given = Options("dlrm_dcnv2", file=path, ruleset=ruleset, division="open", **CLAIMS)
    given.settings["submission_status"] = "onprem"
    assert train(given, Rank0(path), losses=(0.7, 0.81, 0.9)) == 2
    assert mlcomply.check(path, ruleset=ruleset).passed


def test_a_benchmark_whose_quality_is_not_one_number_has_no_target():
    assert Rules("stable_diffusion", None, "5.0.0", None).reached({}, 0.5) is None


@pytest.mark.parametrize(
    ("benchmark", "ruleset", "quality", "expected"),
    [("bert", "5.0.0", 0.73, 16), ("gpt3", "4.1.0", 2.65, 16 * 2048), ("rgat", "5.1.0", 0.73, 0.25)],
)
def test_epoch_num_is_in_the_unit_of_the_convergence_test(path, benchmark, ruleset, quality, expected):
    given = Options(benchmark, file=path, ruleset=ruleset, settings={"max_sequence_length": 2048})
    train(given, Rank0(path), losses=(0.1, quality))
    assert mlcomply.show(path, ruleset=ruleset).json["progress"] == expected
    assert records(path)[-1]["metadata"]["epoch_num"] == expected


def test_a_value_is_repeated_under_another_key_only_where_the_rules_ask(path):
    observed = OBSERVED | {"opt_learning_rate_warmup_steps": 7}
    train(Options("bert", file=path, ruleset="5.0.0"), Rank0(path), observed=observed)
    assert [first_values(path)[key] for key in ("num_warmup_steps", "start_warmup_step")] == [7, 0]
    train(options(path, if_exists="overwrite"), Rank0(path), observed=observed)
    assert "num_warmup_steps" not in keys(path)


def test_progress_and_an_evaluation_that_cannot_be_counted_are_said_at_the_start(path, capfd):
    run = Run(options(path), Rank0(path), DataLayout(None, None, None).progress(0, 0))
    run.start(lambda: OBSERVED | {"eval_samples": None})
    said = capfd.readouterr().err
    run.abandon()
    assert 'settings={"eval_samples": ...}' in said
    assert "the convergence test of llama2_70b_lora reads samples_count" in said


def test_rounds_that_count_blocks_in_epochs_are_refused():
    with pytest.raises(mlcomply.Error, match="from 3.1.0 on"):
        Rules("resnet", None, "3.0.0", None)


def test_progress_counts_a_short_last_batch_and_a_shortened_epoch():
    assert DataLayout(8, 6, 44).progress(7, 7) == {"samples_count": 52, "epoch_num": 52 / 44, "step_num": 7}
    assert DataLayout(8, 5, 44).progress(5, 5) == {"samples_count": 40, "epoch_num": 1, "step_num": 5}
    assert DataLayout(8, 2, 64).progress(2, 4) == {"samples_count": 32, "epoch_num": 0.5, "step_num": 2}
    assert DataLayout(8, None, 44).after_stream_ended(6).progress(7, 7)["samples_count"] == 52
    assert DataLayout(8, 10, 20, 80).progress(20, 20) == {"samples_count": 160, "epoch_num": 8, "step_num": 20}
    assert DataLayout(8, 3, 24, 20).progress(6, 6) == {"samples_count": 40, "epoch_num": 40 / 24, "step_num": 6}
    assert DataLayout(None, None, None).progress(2, 4) == {"step_num": 2}


@pytest.mark.parametrize("seed", range(20))
def test_a_schedule_is_recovered_from_its_rates(seed):
    draw = random.Random(seed)
    warmup, decay = draw.randrange(500), 1_200_000 if seed == 0 else draw.randrange(3, 5000)
    peak, floor, ahead = draw.uniform(1e-6, 1), draw.choice([0, 0.1]), draw.randrange(2)

    def curve(step, power=1):
        if step < warmup:
            return peak * (step + ahead) / warmup
        return peak * (floor + (1 - floor) * ((1 + math.cos(math.pi * min((step - warmup) / decay, 1))) / 2) ** power)

    expected = Schedule("cosine with linear warmup", pytest.approx(peak), pytest.approx(peak * floor), warmup, decay)
    assert describe(curve, 100) == expected
    assert describe(lambda step: curve(step, 1.01), 100) is None
    assert describe([peak, peak / 2].__getitem__, 2) is None
