"""Logs a run of the Hugging Face Trainer."""

from __future__ import annotations

import itertools
import os
from collections.abc import Mapping
from typing import Any

import torch
from transformers import TrainerCallback

from mlcomply._guard import guards, now_ms
from mlcomply._notices import say
from mlcomply.integrations import _accelerate, _hyperparameters
from mlcomply.integrations._options import Options
from mlcomply.integrations._progress import GUESSED_LAST_BATCH, NO_EVALUATION, DataLayout, length_of, samples_drawn
from mlcomply.integrations._ranks import TorchRanks, copy_of_loss
from mlcomply.integrations._reduction import is_plain_mean
from mlcomply.integrations._run import Run

_DEFAULT_SEED = 42


def _ranks(args: Any) -> TorchRanks:
    return TorchRanks(args.process_index, args.world_size, args.device)


def _optimizer_settings(args: Any, optimizer: Any) -> dict[str, Any]:
    return {
        **_hyperparameters.of_optimizer(optimizer),
        "opt_gradient_clip_norm": _accelerate.clip_norm(args, optimizer),
    }


def _set_aside(file: str) -> None:
    names = (f"{file}.attempt{number}" for number in itertools.count(1))
    os.rename(file, name := next(each for each in names if not os.path.lexists(each)))
    say(f"the Trainer starts again with a smaller batch; the log so far is now {name}")


class ComplianceCallback(Options, TrainerCallback):
    """Writes the MLPerf log of `Trainer.train`, and stops training at the target. See Options for the arguments."""

    _run: Run | None = None
    _hook: Any = None
    _first_read_ms: int | None = None

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        retries = args.auto_find_batch_size and self._run is not None and self._run.running
        self.close()
        if retries and self.file and args.process_index == 0 and not guards and os.path.isfile(self.file):
            _set_aside(self.file)
        self._first_read_ms = None
        if self.enabled and args.eval_on_start:
            self._first_read_ms = min(_ranks(args).gather(now_ms()))

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **live: Any) -> None:
        # The first comes after every callback's on_train_begin and after eval_on_start, and before any batch is read.
        if self._run is None:
            self._start(args, state, live["model"], live["optimizer"], live["lr_scheduler"], live["train_dataloader"])

    def _start(self, args: Any, state: Any, model: Any, optimizer: Any, scheduler: Any, loader: Any) -> None:
        accumulation = args.gradient_accumulation_steps
        parallelism = _accelerate.parallelism(model)
        micro_batch, pass_size = _accelerate.batch_sizes(args, parallelism, loader)
        batch = pass_size and pass_size * accumulation
        passes, samples = length_of(loader), _accelerate.dataset_size(loader)
        given: Mapping[str, Any] = self.settings
        self._layout = DataLayout(
            batch or given.get("global_batch_size"),
            passes and -(-passes // accumulation),
            samples or given.get("train_samples"),
            samples_drawn(loader),
        )
        self._first_step = state.global_step + 1
        self._step_ended_ms = now_ms()
        self._losses: list[torch.Tensor] = []
        self._model_gives_loss = self._loss_is_share = self._ignores_count = self._keeps_losses = False
        # A loss that is a share of all ranks' tokens is scaled by this, so that the ranks' mean is the whole.
        self._share_scale = args.world_size // parallelism.tensor if args.average_tokens_across_devices else 1
        self._steps_in_backward = _accelerate.deepspeed_config() is not None
        scheduler, keeps_pace = _accelerate.unwrap_scheduler(scheduler, args.world_size)
        self._run = run = Run(self, _ranks(args), self._progress(state))
        run.start(
            lambda: {
                "seed": torch.initial_seed(),
                "global_batch_size": batch,
                "micro_batch_size": micro_batch,
                "gradient_accumulation_steps": accumulation,
                "train_samples": samples,
                "max_steps": state.max_steps,
                "evaluation_frequency": batch * state.eval_steps if batch and args.eval_strategy == "steps" else None,
                "tensor_parallelism": parallelism.tensor if parallelism.tensor > 1 else None,
                **_optimizer_settings(args, optimizer),
                **_hyperparameters.of_scheduler(optimizer, scheduler, "steps" if keeps_pace else None, state.max_steps),
                **_hyperparameters.of_adapters(model),
            },
            self._first_read_ms,
        )
        if torch.initial_seed() == _DEFAULT_SEED:
            run.say_once(
                "the seed is the Trainer's default; a submission needs a new TrainingArguments(seed=) each run"
            )
        if args.eval_strategy == "no":
            run.say_once(NO_EVALUATION + "set TrainingArguments(eval_strategy=)")
        if args.eval_on_start:
            run.say_once("eval_on_start reads data, so the clock starts before it; turn it off to save that time")
        # DataParallel would call the hook from a thread for each device, and with DeepSpeed's sequence parallelism
        # the Trainer weights the ranks' losses itself.
        if run.running and args.n_gpu <= 1 and parallelism.sequence == 1:
            self._hook = model.register_forward_hook(self._keep_loss, with_kwargs=True)

    def _progress(self, state: Any) -> dict[str, float]:
        return self._layout.progress(state.global_step, state.global_step)

    def _keep_loss(self, model: Any, positional: Any, named: Any, output: Any) -> None:
        """The Trainer shows its callbacks the loss only after it has waited for it."""
        if model.training and isinstance(output, Mapping) and output.get("loss") is not None:
            has_count = named.get("num_items_in_batch") is not None
            if has_count and not self._model_gives_loss and not torch.compiler.is_compiling():
                self._ignores_count = is_plain_mean(output["loss"])
            self._model_gives_loss = True
            self._loss_is_share = has_count and not self._ignores_count
            if self._keeps_losses:
                self._losses.append(copy_of_loss(output["loss"]))

    def _log_rate(self, run: Run, optimizer: Any, step: int) -> None:
        if run.logs_step(step):
            run.log_number("opt_learning_rate", _hyperparameters.current_rate(optimizer), step)

    def on_step_begin(self, args: Any, state: Any, control: Any, **live: Any) -> None:
        if not (run := self._run):
            return
        run.begin_step()
        self._losses.clear()
        self._keeps_losses = run.logs_step(state.global_step + 1)
        # DeepSpeed steps the optimizer and its scheduler within the backward pass, before on_pre_optimizer_step.
        if self._steps_in_backward:
            self._log_rate(run, live["optimizer"], state.global_step + 1)

    def on_pre_optimizer_step(self, args: Any, state: Any, control: Any, **live: Any) -> None:
        if not (run := self._run):
            return
        step = state.global_step + 1
        if step == self._first_step:
            run.observe(lambda: _optimizer_settings(args, live["optimizer"]))
            if self._ignores_count and args.gradient_accumulation_steps * self._share_scale > 1:
                run.say_once(
                    "the model ignores num_items_in_batch, so the Trainer inflates its losses and gradients; "
                    "the log has the true losses; set trainer.model_accepts_loss_kwargs = False"
                )
        if not self._steps_in_backward:
            self._log_rate(run, live["optimizer"], step)
        if run.logs_step(step):
            run.log_loss(self._loss_of_step(), step)

    def _loss_of_step(self) -> torch.Tensor | None:
        if not self._losses:
            return None
        losses = torch.stack(self._losses)
        # With num_items_in_batch, each pass divides by the tokens of the whole step.
        return losses.sum() * self._share_scale if self._loss_is_share else losses.mean()

    def on_step_end(self, args: Any, state: Any, control: Any, **live: Any) -> None:
        if self._run:
            if self._first_step == 1 and getattr(live["train_dataloader"], "end_of_dataloader", False):
                self._layout = self._layout.after_stream_ended(state.global_step)
                if self._layout.guesses_last_batch():
                    self._run.say_once(GUESSED_LAST_BATCH)
            self._run.progress = self._progress(state)
            self._step_ended_ms = now_ms()

    def on_log(self, args: Any, state: Any, control: Any, logs: Any = None, **_: Any) -> None:
        # With compute_loss_func or label smoothing the model returns no loss, and the Trainer's own must do.
        if self._run and self._run.logs_step(0) and not self._model_gives_loss and "loss" in logs:
            self._run.log_number("train_loss", float(logs["loss"]), state.global_step)

    def on_evaluate(self, args: Any, state: Any, control: Any, metrics: Any = None, **live: Any) -> None:
        if not (run := self._run) or not run.running:
            return
        metric = self.metric or "eval_loss"
        if metric not in metrics and f"eval_{metric}" in metrics:
            metric = f"eval_{metric}"
        # Each of several data sets has an evaluation of its own, in which all names begin with eval_NAME.
        if metric not in metrics and "eval_runtime" not in metrics:
            run.say_once(f"an evaluation without {metric} is not logged; it has: {', '.join(metrics)}")
            return
        run.observe(lambda: _optimizer_settings(args, live["optimizer"]))
        samples = _accelerate.samples_read(args, live["model"], live["eval_dataloader"])
        # No hook precedes an evaluation, so its start is the end of the step before it.
        run.begin_evaluation(samples, self._step_ended_ms)
        if self._ignores_count and metric in metrics and metric.removesuffix("loss") + "runtime" in metrics:
            metrics = {**metrics, metric: metrics[metric] / self._share_scale}
        if run.end_evaluation(metric, metrics):
            control.should_training_stop = True
        self._step_ended_ms = now_ms()

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        try:
            if self._run:
                self._run.finish()
        finally:
            self.close()

    def close(self) -> None:
        """Ends the log, as aborted, after `train` has raised. Without this call it ends with the program."""
        run, self._run = self._run, None
        if self._hook is not None:
            self._hook.remove()
            self._hook = None
        if run:
            run.abandon()
