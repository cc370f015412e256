"""Lightning's callback under the rules of llama31_8b, with a bigram model that learns to count."""

import math
import sys
import time

import lightning
import mlcomply
import pytest
import torch
from lightning.pytorch.callbacks import ModelCheckpoint
from logs import LAYOUT, Log, Timed, python
from mlcomply.integrations.lightning import ComplianceCallback
from torch.utils.data import DataLoader

RULESET, STEPS, WARMUP, TOKENS, LENGTH = "5.1.0", 1_200_000, 4, 64, 8192


def warmup_and_cosine(step):
    if step < WARMUP:
        return (step + 1) / WARMUP
    return 0.1 + 0.45 * (1 + math.cos(math.pi * min((step - WARMUP) / (STEPS - WARMUP), 1)))


class Bigrams(lightning.LightningModule):
    """A sample is its first token. Each of its pairs of tokens occurs equally often, so all samples have one loss."""

    def __init__(self, beta=0.95, crash_at=None, sync=True):
        super().__init__()
        self.logits = torch.nn.Parameter(torch.zeros(TOKENS, TOKENS))
        self.bias = torch.nn.Parameter(torch.zeros(TOKENS))
        self.beta, self.crash_at, self.sync = beta, crash_at, sync
        self.losses = []

    def loss(self):
        return torch.nn.functional.cross_entropy(self.logits + self.bias, torch.arange(1, TOKENS + 1) % TOKENS)

    def on_train_start(self):
        for group in self.optimizers().param_groups:
            group["betas"] = (0.9, self.beta)

    def training_step(self, batch):
        if self.global_step == self.crash_at:
            raise MemoryError
        self.losses.append(loss := self.loss())
        return loss

    def validation_step(self, batch):
        self.log("val_loss", self.loss() + self.global_rank / 100, sync_dist=self.sync, batch_size=len(batch))

    def configure_optimizers(self):
        groups = [{"params": [self.bias], "weight_decay": 0}, {"params": [self.logits]}]
        optimizer = torch.optim.AdamW(groups, 0.05, eps=1e-5, weight_decay=0.1)
        scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, warmup_and_cosine)
        return [optimizer], [{"scheduler": scheduler, "interval": "step"}]


class Stream(torch.utils.data.IterableDataset):
    def __init__(self, samples):
        self.samples = samples

    def __iter__(self):
        return iter(self.samples)


class SizedStream(Stream):
    def __len__(self):
        return len(self.samples)


def callback(path, **options):
    usual = {"ruleset": RULESET, "org": "test", "platform": "cpu", "cache_clear": False, "loss_every_n": 1}
    settings = {"max_sequence_length": LENGTH, **LAYOUT}
    return ComplianceCallback("llama31_8b", file=path, **usual | {"settings": settings} | options)


def fit(*callbacks, module=None, checkpoint=None, train=None, test=None, **options):
    usual = {
        "accelerator": "cpu",
        "max_steps": STEPS,
        "accumulate_grad_batches": 2,
        "gradient_clip_val": 1.0,
        "val_check_interval": 8,
        "check_val_every_n_epoch": None,
        "logger": False,
        "enable_checkpointing": False,
        "enable_progress_bar": False,
        "enable_model_summary": False,
    }
    lightning.seed_everything(7)
    trainer = lightning.Trainer(callbacks=list(callbacks), **usual | options)
    train = DataLoader(range(400), 4) if train is None else train
    test = DataLoader(range(1024), 256) if test is None else test
    trainer.fit(module or Bigrams(), train, test, ckpt_path=checkpoint)
    return trainer


@pytest.fixture
def path(tmp_path):
    return tmp_path / "result_0.txt"


@pytest.mark.parametrize("ruleset", ["5.1.0", "6.0.0", "6.1.0"])
def test_a_run_passes_both_checkers_and_stops_at_the_target(path, ruleset):
    module = Bigrams()
    trainer = fit(callback(path, ruleset=ruleset), module=module)
    log = Log(path)
    assert log.errors(ruleset=ruleset) == set()
    assert log.passes_official_checker(ruleset)
    *earlier, last = log["eval_accuracy"]
    assert last <= 3.3 < min(earlier)
    # The sanity check is not among them.
    assert log.metadata("eval_accuracy", "samples_count") == list(range(32, 8 * trainer.global_step + 1, 32))
    assert log["train_loss"] == pytest.approx([each.item() for each in module.losses[::2]])
    assert log["opt_learning_rate"] == [0.05 * warmup_and_cosine(step) for step in range(trainer.global_step)]
    assert (log["opt_learning_rate_warmup_steps"], log["opt_end_learning_rate"]) == ([WARMUP], [0.005])
    assert (log["global_batch_size"], log["evaluation_frequency"]) == ([8], [32])


def test_an_optimizer_that_the_module_changes_is_stopped_before_its_first_step(path):
    module = Bigrams(beta=0.98)
    with pytest.raises(mlcomply.ComplianceError, match="opt_adamw_beta_2 is 0.98"):
        fit(callback(path, live_check="abort"), module=module)
    assert (Log(path).keys[-1], module.losses, mlcomply.enabled()) == ("opt_adamw_beta_2", [], False)


def test_a_partial_evaluation_is_logged_as_such(path):
    fit(callback(path, settings={"max_sequence_length": LENGTH, "eval_samples": 1024}), limit_val_batches=2)
    log = Log(path)
    assert (log["eval_samples"], log.errors(ruleset=RULESET)) == ([512], {("wrong-value", "eval_samples")})


def test_the_callback_reads_no_tensor_in_a_step(path, monkeypatch):
    # log_deferred reads a tensor on the host at once, which is no wait and so must not count.
    deferred = []
    monkeypatch.setattr("mlcomply.integrations._run.log_deferred", lambda key, *_: deferred.append(key))

    def reads(*callbacks):
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
            fit(*callbacks, max_steps=3, limit_val_batches=0)
        return sum(each.name == "aten::item" for each in profile.events())

    assert reads(callback(path)) == reads() > 0
    assert deferred == ["train_loss"] * 3


def test_an_open_guard_is_used_and_left_open(path):
    with mlcomply.ScopedLogger("llama31_8b", ruleset=RULESET, file=path, live_check="abort"):
        mlcomply.log("cache_clear", False)
        mlcomply.log("init_start")
        mlcomply.log("max_sequence_length", LENGTH)
        fit(ComplianceCallback(org="test", platform="cpu")).validate(Bigrams(), DataLoader(range(8)), verbose=False)
        mlcomply.log("afterwards")
    log = Log(path)
    assert (log.keys.count("init_start"), log.keys[-2:]) == (1, ["run_stop", "afterwards"])


def test_a_run_raises_and_another_resumes_within_the_epoch(path):
    saver = ModelCheckpoint(path.parent, "saved", every_n_train_steps=3)
    with pytest.raises(MemoryError):
        fit(callback(path), saver, module=Bigrams(crash_at=5), enable_checkpointing=True)
    assert Log(path).keys[-2:] == ["block_stop", "run_stop"]
    assert Log(path).metadata("run_stop", "status") == ["aborted"]
    second = path.with_name("result_1.txt")
    fit(callback(second), checkpoint=path.with_name("saved.ckpt"))
    log = Log(second)
    assert log.errors(ruleset=RULESET) == set()
    assert (log["init_checkpoint_step"], log["opt_base_learning_rate"]) == ([3], [0.05])
    assert log.metadata("block_start", "samples_count")[0] == 24
    steps = log.metadata("eval_accuracy", "step_num")
    assert log.metadata("eval_accuracy", "samples_count") == [8 * step for step in steps]


def test_manual_optimization_needs_the_batch_size(path, capfd):
    class Manual(Bigrams):
        def training_step(self, batch):
            self.optimizers().zero_grad()
            self.manual_backward(self.loss())
            self.optimizers().step()

    module = Manual()
    module.automatic_optimization = False
    fit(callback(path), module=module, accumulate_grad_batches=1, gradient_clip_val=None)
    notice = next(line for line in capfd.readouterr().err.splitlines() if "cannot observe" in line)
    assert all(
        key in notice for key in ("global_batch_size", "opt_gradient_clip_norm", "opt_learning_rate_decay_steps")
    )
    assert Log(path).metadata("eval_accuracy", "samples_count")[0] == 32


@pytest.mark.parametrize("reader", ["sanity check", "workers", "stream", "estimate"])
def test_no_data_is_read_before_the_clock_starts(path, reader):
    class Module(Bigrams):
        def configure_optimizers(self):
            assert reader != "estimate" or self.trainer.estimated_stepping_batches
            return super().configure_optimizers()

    data = Timed(range(1024), path.parent)
    train = DataLoader(Stream(data) if reader in ("stream", "estimate") else data, 4, num_workers=reader == "workers")
    options = {} if reader == "sanity check" else {"num_sanity_val_steps": 0}
    settings = {"max_sequence_length": LENGTH, "train_samples": 1024}
    fit(callback(path, settings=settings), module=Module(), train=train, test=DataLoader(data, 256), **options)
    log = Log(path)
    assert log.time_ms("init_stop") <= log.time_ms("run_start") <= data.first_read_ms()
    assert (log.errors(ruleset=RULESET), log.passes_official_checker(RULESET)) == (set(), True)


def test_a_warm_up_is_not_timed_if_no_data_has_been_read(path):
    class Module(Bigrams):
        def on_train_start(self):
            time.sleep(0.01)
            self.warm_ms = time.time_ns() // 1_000_000

    module = Module()
    fit(callback(path), module=module, num_sanity_val_steps=0)
    assert Log(path).time_ms("run_start") >= module.warm_ms


def test_the_short_last_batch_of_a_stream_is_counted_as_it_is(path):
    settings = {"max_sequence_length": LENGTH, "train_samples": 22}
    fit(callback(path, settings=settings), train=DataLoader(Stream(range(22)), 4))
    assert Log(path).metadata("eval_accuracy", "samples_count")[:2] == [22 + 8, 44 + 16]


def test_a_norm_that_the_module_may_replace_is_not_logged(path, capfd):
    class Module(Bigrams):
        def configure_gradient_clipping(self, optimizer, **_):
            torch.nn.utils.clip_grad_norm_(self.parameters(), 5.0)

    fit(callback(path), module=Module())
    assert Log(path)["opt_gradient_clip_norm"] == []
    assert 'settings={"opt_gradient_clip_norm": ...}' in capfd.readouterr().err


def test_the_length_of_one_ranks_stream_is_not_taken_for_the_whole(path):
    run = python(path.parent, __file__, path, "streams", under="torchrun")
    assert run.returncode == 0, run.stderr
    assert 'give it settings={"train_samples": ..., "eval_samples": ...}' in run.stderr
    log = Log(path)
    assert (log["train_samples"], log["eval_samples"], log["global_batch_size"]) == ([], [], [16])


def test_spawned_ranks_write_one_log(path):
    run = python(path.parent, __file__, path, "spawn")
    assert run.returncode == 0, run.stderr
    log = Log(path)
    assert (log.errors(ruleset=RULESET), log["global_batch_size"], log["eval_samples"]) == (set(), [16], [1024])


def test_a_metric_of_one_ranks_share_stops_every_rank(path):
    run = python(path.parent, __file__, path, "unreduced", under="torchrun")
    assert run.returncode == 0, run.stderr
    assert run.stdout.count("val_loss differs between the ranks") == 2
    log = Log(path)
    assert (log["eval_accuracy"], log.metadata("run_stop", "status")) == ([], ["aborted"])


if __name__ == "__main__":
    if sys.argv[2] == "spawn":
        fit(callback(sys.argv[1]), devices=2, strategy="ddp_spawn")
    elif sys.argv[2] == "streams":
        halves = {"train": DataLoader(SizedStream(range(200)), 4), "test": DataLoader(SizedStream(range(512)), 256)}
        fit(callback(sys.argv[1]), devices=2, strategy="ddp", **halves)
    else:
        with pytest.raises(mlcomply.ComplianceError) as raised:
            fit(callback(sys.argv[1], live_check="abort"), module=Bigrams(sync=False), devices=2, strategy="ddp")
        print(raised.value)


@pytest.mark.parametrize("drawn", [18, 64])
def test_an_epoch_has_the_samples_that_its_sampler_draws(path, drawn):
    sampler = torch.utils.data.RandomSampler(range(20), replacement=True, num_samples=drawn)
    pace = {"max_epochs": 2, "val_check_interval": None, "check_val_every_n_epoch": 1}
    fit(callback(path, target=lambda _: False), train=DataLoader(range(20), 4, sampler=sampler), **pace)
    assert Log(path).metadata("eval_accuracy", "samples_count") == [drawn, 2 * drawn]
