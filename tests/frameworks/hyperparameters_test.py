"""What is read from the frameworks' optimizers and schedulers, against the rates that they really give."""

import bitsandbytes
import pytest
import torch
import torchao.optim
from accelerate.scheduler import AcceleratedScheduler
from deepspeed.runtime import lr_schedules
from mlcomply.integrations._accelerate import unwrap_scheduler
from mlcomply.integrations._deepspeed import clip_norm
from mlcomply.integrations._hyperparameters import current_rate, of_optimizer, of_scheduler
from mlcomply.integrations._schedule import curve_of
from torch.optim import lr_scheduler as schedulers
from transformers import get_scheduler
from transformers.trainer_pt_utils import LayerWiseDummyOptimizer

COSINE, LINEAR = "cosine with linear warmup", "linear with linear warmup"
FIELDS = (
    "opt_base_learning_rate",
    "opt_end_learning_rate",
    "opt_learning_rate_warmup_steps",
    "opt_learning_rate_decay_steps",
    "opt_learning_rate_decay_schedule",
)


def weights(trained=True):
    return [torch.zeros(1, requires_grad=trained)]


def schedule(optimizer, scheduler, steps=100):
    found = of_scheduler(optimizer, scheduler, "steps", steps)
    return tuple(found.get(key) for key in FIELDS)


def in_sequence(it):
    phases = [schedulers.LinearLR(it, 0.01, total_iters=10), schedulers.CosineAnnealingLR(it, 90, 0.003)]
    return schedulers.SequentialLR(it, phases, [10])


def named(name, **options):
    return lambda it: get_scheduler(name, it, 10, 100, options)


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (in_sequence, (0.03, 0.003, 10, 90, COSINE)),
        (lambda it: schedulers.CosineAnnealingLR(it, 100), (0.03, 0, 0, 100, COSINE)),
        (lambda it: schedulers.PolynomialLR(it, 80), (0.03, 0, 0, 80, LINEAR)),
        (lambda it: schedulers.LinearLR(it, 0.5, total_iters=7), (0.03, 0.03, 7, 0, "constant with linear warmup")),
        (named("cosine"), (0.03, 0, 10, 90, COSINE)),
        (named("linear"), (0.03, 0, 10, 90, LINEAR)),
        (named("cosine_with_min_lr", min_lr_rate=0.1), (0.03, 0.003, 10, 90, COSINE)),
        (named("constant"), (0.03, 0.03, 0, 0, "constant")),
        (named("constant_with_warmup"), (0.03, 0.03, 10, 0, "constant with linear warmup")),
        (named("cosine_with_restarts", num_cycles=2), None),
        (named("polynomial", power=2), None),
        (named("warmup_stable_decay", num_decay_steps=20), None),
        (lambda it: schedulers.CosineAnnealingLR(it, 30), None),
        (lambda it: schedulers.PolynomialLR(it, 100, 2), None),
        (lambda it: schedulers.ConstantLR(it), None),
        (lambda it: schedulers.StepLR(it, 30), None),
        (lambda it: schedulers.OneCycleLR(it, 0.03, 101), None),
    ],
)
def test_a_schedule_is_named_only_if_it_has_that_shape(make, expected):
    optimizer = torch.optim.SGD(weights(), 0.03)
    scheduler = make(optimizer)
    curve = curve_of(scheduler, 0)
    for step in range(100):
        if step in (0, 50):
            assert schedule(optimizer, scheduler) == (expected or (0.03, None, None, None, None))
        assert curve is None or curve(step) == pytest.approx(optimizer.param_groups[0]["lr"])
        optimizer.step()
        scheduler.step()


def test_a_rate_set_by_hand_under_a_recursive_scheduler_is_not_described():
    optimizer = torch.optim.SGD(weights(), 0.03)
    scheduler = schedulers.CosineAnnealingLR(optimizer, 100)
    optimizer.param_groups[0]["lr"] = 0.5
    assert set(schedule(optimizer, scheduler)) == {None}


def test_groups_that_differ_are_all_logged():
    groups = [
        {"params": weights(), "weight_decay": 0},
        {"params": weights(), "lr": 0.2},
        {"params": weights(trained=False), "lr": 9, "weight_decay": 9},
    ]
    optimizer = torch.optim.AdamW(groups, 0.1, weight_decay=0.3)
    assert of_optimizer(optimizer)["opt_adamw_weight_decay"] == 0.3
    assert schedule(optimizer, named("linear")(optimizer)) == ([0.1, 0.2], 0, 10, 90, LINEAR)


def test_an_optimizer_is_named_for_its_algorithm():
    assert of_optimizer(torch.optim.Adam(weights(), decoupled_weight_decay=True))["opt_name"] == "adamw"
    assert of_optimizer(torch.optim.Adam(weights()))["opt_adam_epsilon"] == 1e-8
    assert of_optimizer(torch.optim.Adagrad(weights(), lr_decay=0.5))["opt_adagrad_learning_rate_decay"] == 0.5


@pytest.mark.parametrize(
    "kind",
    [
        bitsandbytes.optim.AdamW8bit,
        bitsandbytes.optim.PagedAdamW,
        bitsandbytes.optim.PagedAdamW8bit,
        bitsandbytes.optim.PagedAdamW32bit,
        torchao.optim.AdamW4bit,
        torchao.optim.AdamW8bit,
        torchao.optim.AdamWFp8,
    ],
)
def test_adamw_with_a_smaller_state_is_adamw(kind):
    optimizer = kind(weights(), lr=0.03, betas=(0.8, 0.9), eps=1e-5, weight_decay=0.1)
    assert list(of_optimizer(optimizer).values()) == ["adamw", 0.8, 0.9, 1e-5, 0.1]
    # torchao keeps the rate in a tensor of 32 bits.
    assert schedule(optimizer, None)[0] == 0.03
    assert schedule(optimizer, named("cosine")(optimizer)) == (0.03, 0, 10, 90, COSINE)


@pytest.mark.parametrize("kind", [bitsandbytes.optim.Adam8bit, torch.optim.Adam])
def test_adam_is_named_for_the_way_in_which_it_decays(kind):
    weight = torch.ones(1, requires_grad=True)
    optimizer = kind([weight], lr=0.1, weight_decay=0.5)
    weight.grad = torch.zeros(1)
    optimizer.step()
    # Decoupled decay takes lr * weight_decay off. As a part of the gradient, it makes a first step of lr.
    assert of_optimizer(optimizer)["opt_name"] == {0.95: "adamw", 0.9: "adam"}[round(weight.item(), 4)]


def test_the_momentum_of_sgd_in_8_bits_is_found():
    found = of_optimizer(bitsandbytes.optim.SGD8bit(weights(), 0.1, momentum=0.7))
    assert (found["opt_name"], found["opt_momentum"]) == ("sgd", 0.7)


def test_the_stand_in_for_layer_wise_optimizers_gives_no_rate():
    optimizer = LayerWiseDummyOptimizer({"weight": torch.optim.AdamW(weights(), 0.5)})
    assert (of_optimizer(optimizer)["opt_name"], current_rate(optimizer)) == ("adamw", None)
    assert set(schedule(optimizer, None)) == {None}


@pytest.mark.parametrize(
    ("kind", "options", "expected"),
    [
        ("WarmupCosineLR", {"total_num_steps": 100, "cos_min_ratio": 0.1}, (0.03, 0.003, 10, 90, COSINE)),
        ("WarmupDecayLR", {"total_num_steps": 100, "warmup_max_lr": 0.5}, (0.5, 0, 10, 90, LINEAR)),
        ("WarmupLR", {"warmup_type": "log"}, (0.03, 0.03, 10, 0, "constant with logarithmic warmup")),
    ],
)
def test_deepspeeds_schedulers_are_described(kind, options, expected):
    optimizer = torch.optim.SGD(weights(), 0.03)
    scheduler = getattr(lr_schedules, kind)(optimizer, **{"warmup_num_steps": 10, "warmup_type": "linear"} | options)
    assert schedule(optimizer, scheduler) == expected
    rates = [scheduler.step() or current_rate(optimizer) for _ in range(101)]
    assert (rates.index(max(rates)), rates[-1]) == (pytest.approx(10, abs=1), pytest.approx(expected[1]))


def test_the_norm_that_deepspeeds_optimizer_holds_wins_over_the_configuration():
    optimizer = torch.optim.SGD(weights(), 0.03)
    assert clip_norm(optimizer, {"gradient_clipping": 0.3}) == 0.3
    optimizer.clip_grad = 0.5  # This is what loading a checkpoint does.
    assert clip_norm(optimizer, {"gradient_clipping": 0.3}) == 0.5


@pytest.mark.parametrize(("ranks", "split", "keeps_pace"), [(1, False, True), (2, True, True), (2, False, False)])
def test_a_scheduler_that_accelerate_advances_for_each_rank_is_not_counted_in_steps(ranks, split, keeps_pace):
    optimizer = torch.optim.SGD(weights(), 0.03)
    scheduler = named("cosine")(optimizer)
    prepared = AcceleratedScheduler(scheduler, optimizer, split_batches=split)
    assert unwrap_scheduler(prepared, ranks) == (scheduler, keeps_pace)
