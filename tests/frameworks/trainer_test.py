"""The Trainer's callback under the rules of llama2_70b_lora, with a tiny Llama that learns to count."""

import math
import os

import mlcomply
import pytest
import torch
from logs import LAYOUT, Log, Timed, python
from mlcomply.integrations.transformers import ComplianceCallback
from mlperf_logging.rcp_checker.rcp_checker import read_submission_file
from peft import LoraConfig, get_peft_model
from transformers import (
    BertConfig,
    BertForMaskedLM,
    LlamaConfig,
    LlamaForCausalLM,
    Trainer,
    TrainerCallback,
    TrainingArguments,
    set_seed,
)

RULESET = "5.1.0"


def samples(count):
    rows = (torch.arange(count)[:, None] + torch.arange(8)) % 8
    return [{"input_ids": row, "labels": row} for row in rows]


class Stream(torch.utils.data.IterableDataset):
    def __init__(self, count=64):
        self.count = count

    def __iter__(self):
        return iter(samples(self.count))


def callback(path, **options):
    usual = {"ruleset": RULESET, "org": "test", "platform": "cpu", "cache_clear": False, "loss_every_n": 1}
    return ComplianceCallback("llama2_70b_lora", file=path, **usual | options)


def trainer(folder, *callbacks, own=None, **arguments):
    set_seed(7)
    shape = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=8, **shape))
    adapters = LoraConfig(r=16, lora_alpha=32, lora_dropout=0.1, target_modules=["v_proj", "lm_head"])
    usual = {
        "seed": 7,
        "use_cpu": True,
        "per_device_train_batch_size": 4,
        "gradient_accumulation_steps": 2,
        "learning_rate": 0.01,
        "weight_decay": 1e-4,
        "max_grad_norm": 0.3,
        "lr_scheduler_type": "cosine",
        "warmup_steps": 2,
        "max_steps": 60,
        "eval_strategy": "steps",
        "eval_steps": 4,
        "logging_steps": 1,
        "save_strategy": "no",
        "disable_tqdm": True,
    }
    data = {"train_dataset": samples(44), "eval_dataset": samples(10)}
    return Trainer(
        get_peft_model(model, adapters),
        TrainingArguments(folder, **usual | arguments),
        callbacks=list(callbacks),
        **data | (own or {}),
    )


def history(trained, name):
    return [each[name] for each in trained.state.log_history if name in each]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "result_0.txt"


@pytest.mark.parametrize("ruleset", ["5.1.0", "6.0.0", "6.1.0"])
def test_a_run_passes_both_checkers_and_stops_at_the_target(path, ruleset):
    trained = trainer(path.parent, callback(path, ruleset=ruleset, settings=LAYOUT), eval_on_start=True)
    trained.train()
    log = Log(path)
    assert log.errors(ruleset=ruleset) == set()
    assert log.passes_official_checker(ruleset)
    *earlier, last = log["eval_accuracy"]
    assert last <= 0.925 < min(earlier)
    assert [*earlier, last] == history(trained, "eval_loss")[1:]
    assert log.metadata("run_stop", "step_num") == [trained.state.global_step]
    # An epoch is five steps of 8 samples and one of 4.
    assert log.metadata("eval_accuracy", "samples_count")[:2] == [32, 60]
    assert log["train_loss"] == pytest.approx(history(trained, "loss"))
    assert log["opt_learning_rate"] == pytest.approx(history(trained, "learning_rate"))
    assert (log["global_batch_size"], log["train_samples"], log["eval_samples"]) == ([8], [44], [10])
    assert (log["opt_learning_rate_training_steps"], log["lora_dropout"]) == ([60], [0.1])
    times = [each["time_ms"] for each in log.records if each["key"].endswith(("_start", "_stop"))]
    assert times == sorted(times)


def test_an_optimizer_changed_after_the_configuration_is_logged_as_it_ran(path, capfd):
    class Change(TrainerCallback):
        def on_train_begin(self, args, state, control, optimizer, lr_scheduler, **_):
            for group in optimizer.param_groups:
                group.update(betas=(0.8, 0.9), weight_decay=0.5)
            lr_scheduler.base_lrs = [0.02] * len(optimizer.param_groups)

    trained = trainer(path.parent, callback(path, settings={"opt_adamw_weight_decay": 1e-4}), Change())
    trained.train()
    log = Log(path)
    assert (log["opt_adamw_beta_1"], log["opt_adamw_weight_decay"]) == ([0.8], [0.5])
    assert log["opt_base_learning_rate"] == [max(history(trained, "learning_rate"))] == [0.02]
    assert "opt_adamw_weight_decay is logged as it runs, 0.5" in capfd.readouterr().err


def test_a_change_during_the_run_fails_the_log(path):
    class Change(TrainerCallback):
        def on_step_end(self, args, state, control, optimizer, **_):
            optimizer.param_groups[0]["weight_decay"] = 0.5

    trainer(path.parent, callback(path), Change()).train()
    assert Log(path).errors(ruleset=RULESET) == {("conflicting-values", "opt_adamw_weight_decay")}


def test_the_callback_reads_no_tensor_in_a_step(path, monkeypatch):
    # log_deferred reads a tensor on the host at once, which is no wait and so must not count.
    deferred = []
    monkeypatch.setattr("mlcomply.integrations._run.log_deferred", lambda key, *_: deferred.append(key))

    def reads(*callbacks):
        trained = trainer(path.parent, *callbacks, max_steps=3, eval_strategy="no", logging_strategy="no")
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
            trained.train()
        return sum(each.name == "aten::item" for each in profile.events())

    assert reads(callback(path)) == reads() > 0
    assert deferred == ["train_loss"] * 3


def test_a_loss_from_outside_the_model_is_the_trainers(path):
    trained = trainer(path.parent, callback(path), max_steps=5, label_smoothing_factor=0.1)
    trained.train()
    log = Log(path)
    assert log["train_loss"] == history(trained, "loss")
    assert log.metadata("run_stop", "status") == ["aborted"]
    assert log.errors(ruleset=RULESET) == {("target-missed", "eval_accuracy")}


def test_one_of_several_data_sets_is_the_evaluation(path):
    own = {"eval_dataset": {"other": samples(3), "main": samples(10)}}
    trained = trainer(path.parent, callback(path, metric="main_loss"), own=own, eval_strategy="epoch")
    trained.train()
    log = Log(path)
    assert log.errors(ruleset=RULESET) == set()
    assert (log["eval_accuracy"], log["eval_samples"]) == (history(trained, "eval_main_loss"), [10])
    assert log.metadata("eval_accuracy", "epoch_num")[:2] == [1, 2]


def test_streams_need_their_lengths(path):
    own = {"train_dataset": Stream(), "eval_dataset": Stream()}
    with pytest.raises(mlcomply.ComplianceError, match='settings={"train_samples": ...}'):
        trainer(path.parent, callback(path, live_check="abort"), own=own).train()
    assert "run_start" not in Log(path).keys
    lengths = {"train_samples": 64, "eval_samples": 64}
    trainer(path.parent, callback(path, settings=lengths, if_exists="overwrite"), own=own).train()
    log = Log(path)
    assert log.errors(ruleset=RULESET) == set()
    assert (log["global_batch_size"], log.metadata("eval_accuracy", "epoch_num")[0]) == ([8], 0.5)


def test_the_short_last_step_of_a_stream_is_counted_as_it_is(path):
    trainer(path.parent, callback(path, settings={"train_samples": 28}), own={"train_dataset": Stream(28)}).train()
    assert Log(path).metadata("eval_accuracy", "samples_count")[:2] == [28, 56]


def test_samples_that_the_evaluation_drops_are_not_counted(path):
    trainer(path.parent, callback(path), dataloader_drop_last=True, per_device_eval_batch_size=4, max_steps=4).train()
    assert Log(path)["eval_samples"] == [8]


def test_an_evaluation_at_the_start_is_timed(path):
    data = Timed(samples(10), path.parent)
    trainer(path.parent, callback(path), own={"eval_dataset": data}, eval_on_start=True, max_steps=4).train()
    assert Log(path).time_ms("run_start") <= data.first_read_ms()


def test_the_official_convergence_test_reads_samples_from_a_log_of_bert(path):
    compliance = ComplianceCallback("bert", ruleset="5.0.0", file=path, target=lambda loss: True)
    trainer(path.parent, compliance).train()
    assert read_submission_file(path, "5.0.0", False)[:3] == (0, 32, 8)


class Crash(TrainerCallback):
    def on_step_begin(self, args, state, control, **_):
        if state.global_step == 5:
            raise MemoryError


def test_a_run_raises_and_another_resumes(path):
    with pytest.raises(MemoryError):
        trainer(path.parent, callback(path), Crash(), save_strategy="steps", save_steps=4).train()
    second = path.with_name("result_1.txt")
    trainer(path.parent, callback(second)).train(resume_from_checkpoint=True)
    assert Log(path).metadata("run_stop", "status") == ["aborted"]
    log = Log(second)
    assert log.errors(ruleset=RULESET) == set()
    assert (log["init_checkpoint_step"], log["opt_base_learning_rate"]) == ([4], [0.01])
    assert log.metadata("block_start", "samples_count")[0] == 32
    assert not mlcomply.enabled()


def test_a_program_that_swallows_the_exception_still_ends_its_log(path):
    code = (
        "import contextlib, trainer_test as t\n"
        f"with contextlib.suppress(MemoryError): t.trainer('.', t.callback({str(path)!r}), t.Crash()).train()"
    )
    run = python(path.parent, "-c", f"import sys; sys.path.append({str(__file__.rpartition('/')[0])!r})\n{code}")
    assert run.returncode == 0, run.stderr
    assert Log(path).keys[-2:] == ["block_stop", "run_stop"]


MASKED_JOB = """
import pathlib, trainer_test
trainer_test.train_masked(pathlib.Path("result_0.txt").absolute())
"""


def train_masked(path):
    """A learning rate of 0 leaves each loss near that of a uniform guess."""
    model = BertForMaskedLM(BertConfig(vocab_size=8, hidden_size=4, num_hidden_layers=1, num_attention_heads=1))
    arguments = trainer(path.parent, learning_rate=0, max_steps=4).args
    compliance = callback(path, live_check="off")
    Trainer(model, arguments, train_dataset=samples(44), eval_dataset=samples(16), callbacks=[compliance]).train()


def test_a_model_that_ignores_the_count_of_items_has_its_true_losses_logged(path):
    (path.parent / "job.py").write_text(f"import sys; sys.path.append({os.path.dirname(__file__)!r})" + MASKED_JOB)
    done = python(path.parent, "job.py", under="torchrun")
    assert done.returncode == 0 and "ignores num_items_in_batch" in done.stderr, done.stderr
    assert Log(path)["train_loss"] + Log(path)["eval_accuracy"] == pytest.approx([math.log(8)] * 5, rel=0.05)


def test_a_retry_with_a_smaller_batch_keeps_the_first_log_and_goes_on(path):
    class OutOfMemory(TrainerCallback):
        failed = False

        def on_step_end(self, *_, **__):
            if not self.failed:
                self.failed = True
                raise RuntimeError("CUDA out of memory.")

    trainer(path.parent, callback(path), OutOfMemory(), auto_find_batch_size=True, max_steps=4).train()
    first = Log(path.with_name(path.name + ".attempt1"))
    assert first["global_batch_size"][0] > Log(path)["global_batch_size"][0]


def test_what_the_log_will_lack_is_said(path, capfd):
    own = {"train_dataset": Stream(12)}
    trainer(path.parent, callback(path), own=own, eval_strategy="no", max_steps=3).train()
    said = capfd.readouterr().err
    assert "nothing is evaluated" in said and "takes its last batch for a full one" in said
