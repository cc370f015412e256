"""Logs a run of Lightning's Trainer."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, Literal

import torch
from lightning.pytorch import Callback
from lightning.pytorch.strategies import DeepSpeedStrategy, ModelParallelStrategy
from lightning.pytorch.utilities import CombinedLoader
from lightning.pytorch.utilities.model_helpers import is_overridden

from mlcomply._guard import now_ms
from mlcomply.integrations import _deepspeed, _hyperparameters
from mlcomply.integrations._options import Options
from mlcomply.integrations._progress import GUESSED_LAST_BATCH, NO_EVALUATION, DataLayout, length_of, samples_drawn
from mlcomply.integrations._ranks import TorchRanks, copy_of_loss
from mlcomply.integrations._run import Run


def _finite(count: float) -> int | None:
    return int(count) if 0 < count < math.inf else None


def _replicas(trainer: Any) -> int:
    """The ranks of a sharded model share their batch, so there may be fewer replicas than ranks."""
    return int((trainer.distributed_sampler_kwargs or {}).get("num_replicas", trainer.world_size))


def _shards(loader: Any) -> int | None:
    """Into how many parts the loader's sampler divides the data. None if it is no distributed sampler."""
    batches = getattr(loader, "batch_sampler", None)
    samplers: tuple[Any, ...] = (batches, getattr(batches, "sampler", None), getattr(loader, "sampler", None))
    return next((each.num_replicas for each in samplers if hasattr(each, "num_replicas")), None)


def _batch_sizes(trainer: Any, loader: Any) -> tuple[int | None, int | None]:
    """The samples of one batch: on one rank, and on all."""
    size = getattr(getattr(loader, "batch_sampler", None), "batch_size", None)
    return size, size and size * (_shards(loader) or _replicas(trainer))


def _dataset_size(trainer: Any, loader: Any) -> int | None:
    """Without a distributed sampler, as in a stream, a rank's data may be its share or the whole, so it is None."""
    is_whole = _shards(loader) or _replicas(trainer) == 1
    return length_of(getattr(loader, "dataset", None)) if is_whole else None


def _early_reader(trainer: Any) -> str | None:
    """What has read data before the first epoch, if anything has."""
    loaders = CombinedLoader(trainer.train_dataloader).flattened
    if any(getattr(each, "num_workers", 0) or length_of(each) is None for each in loaders):
        return "Lightning reads ahead from a stream or with workers, so the clock starts before it does"
    if any(trainer.num_sanity_val_batches):
        return "the sanity check reads data, so the clock starts before it; num_sanity_val_steps=0 saves that time"
    return None


def _eval_samples(trainer: Any) -> int | None:
    """None unless there is one data loader, with a length."""
    loader = trainer.val_dataloaders
    if isinstance(loader, (list, tuple)) and len(loader) == 1:
        loader = loader[0]
    samples = _dataset_size(trainer, loader)
    size = _batch_sizes(trainer, loader)[1]
    if samples is None or size is None:
        return None
    # limit_val_batches and drop_last leave some out.
    return int(min(samples, size * trainer.num_val_batches[0]))


def _clip_norm(trainer: Any) -> float | None:
    if isinstance(trainer.strategy, DeepSpeedStrategy):
        return _deepspeed.clip_norm(trainer.optimizers[0], trainer.strategy.config)
    by_norm = trainer.gradient_clip_algorithm in (None, "norm")
    by_hand = is_overridden("configure_gradient_clipping", trainer.lightning_module)
    return trainer.gradient_clip_val if by_norm and not by_hand else None


def _tensor_parallelism(trainer: Any) -> int | None:
    """None unless the strategy divides the tensors, since a module may do so by itself."""
    strategy = trainer.strategy
    size = strategy.device_mesh["tensor_parallel"].size() if isinstance(strategy, ModelParallelStrategy) else 1
    return size if size > 1 else None


def _optimizer_settings(trainer: Any) -> dict[str, Any]:
    found = {"opt_gradient_clip_norm": _clip_norm(trainer)}
    # A module that steps by hand accumulates by hand, and so may a strategy whose loader has no batch size.
    size = _batch_sizes(trainer, trainer.train_dataloader)[1]
    if trainer.lightning_module.automatic_optimization and size:
        found["global_batch_size"] = size * trainer.accumulate_grad_batches
        found["gradient_accumulation_steps"] = trainer.accumulate_grad_batches
    return found | _hyperparameters.of_optimizer(trainer.optimizers[0])


def _schedule_settings(trainer: Any, steps: int | None) -> dict[str, Any]:
    optimizer = trainer.optimizers[0]
    configs = trainer.lr_scheduler_configs
    # DeepSpeed's one optimizer is a wrapper of the one that its scheduler knows.
    if len(trainer.optimizers) > 1:
        configs = [each for each in configs if each.scheduler.optimizer is optimizer]
    if len(configs) != 1:
        return {} if configs else _hyperparameters.of_scheduler(optimizer, None, None, steps)
    config = configs[0]
    unit: Literal["steps", "epochs"] | None = None
    if trainer.lightning_module.automatic_optimization and config.frequency == 1:
        unit = "steps" if config.interval == "step" else "epochs"
    length = _finite(trainer.max_epochs) if unit == "epochs" else steps
    return _hyperparameters.of_scheduler(optimizer, config.scheduler, unit, length)


class ComplianceCallback(Options, Callback):
    """Writes the MLPerf log of `Trainer.fit`, and stops training at the target. See Options for the arguments."""

    _run: Run | None = None
    _training = False
    _before_data_ms: int | None = None

    def setup(self, trainer: Any, module: Any, stage: str) -> None:
        self._before_data_ms = now_ms()

    def on_fit_start(self, trainer: Any, module: Any) -> None:
        # A module that asks for estimated_stepping_batches has started the loader already. Either way a barrier of
        # Lightning's lies between this moment and any rank's first read.
        if trainer.train_dataloader is None:
            self._before_data_ms = now_ms()

    def on_train_start(self, trainer: Any, module: Any) -> None:
        # The sanity check is over. The run starts at the next hook, after the module's own on_train_start.
        self._training = True

    def _started(self, trainer: Any) -> Run:
        if self._run is not None:
            return self._run
        loader = trainer.train_dataloader
        micro_batch, self._batch_size = _batch_sizes(trainer, loader)
        samples = _dataset_size(trainer, loader)
        given: Mapping[str, Any] = self.settings
        batches = _finite(trainer.num_training_batches)
        self._layout = DataLayout(
            self._batch_size or given.get("global_batch_size"),
            batches and (batches if self._batch_size else math.ceil(batches / trainer.accumulate_grad_batches)),
            samples or given.get("train_samples"),
            samples_drawn(loader),
        )
        self._step = self._first_step = trainer.global_step
        self._step_of_rate = -1
        self._losses: list[torch.Tensor] = []
        steps = _finite(trainer.estimated_stepping_batches)
        evaluates_by_batches = trainer.check_val_every_n_epoch is None and self._batch_size
        interval = _finite(trainer.val_check_batch or 0) if evaluates_by_batches else None
        early_reader = _early_reader(trainer)
        ranks = TorchRanks(trainer.global_rank, trainer.world_size, trainer.strategy.root_device)
        self._run = run = Run(self, ranks, self._progress(trainer))
        run.start(
            lambda: {
                "seed": torch.initial_seed(),
                "micro_batch_size": micro_batch,
                "train_samples": samples,
                # With check_val_every_n_epoch, the evaluation's data may be loaded later.
                **({} if trainer.val_dataloaders is None else {"eval_samples": _eval_samples(trainer)}),
                "max_steps": trainer.max_steps if trainer.max_steps > 0 else steps,
                "evaluation_frequency": interval and self._batch_size and interval * self._batch_size,
                "tensor_parallelism": _tensor_parallelism(trainer),
                **_optimizer_settings(trainer),
                **_schedule_settings(trainer, steps),
                **_hyperparameters.of_adapters(trainer.lightning_module),
            },
            self._before_data_ms if early_reader else None,
        )
        if len(trainer.optimizers) > 1:
            run.say_once(f"only the first of the {len(trainer.optimizers)} optimizers is logged")
        if not trainer.enable_validation:
            run.say_once(NO_EVALUATION + "give fit() data for validation")
        if early_reader:
            run.say_once(early_reader)
        return run

    def _batches(self, trainer: Any) -> int:
        """Without the loader's batch size, only steps can be counted, of the size that the settings give."""
        batches = trainer.fit_loop.epoch_loop.batch_progress.total.processed
        return int(batches if self._batch_size else trainer.global_step)

    def _progress(self, trainer: Any) -> dict[str, float]:
        return self._layout.progress(trainer.global_step, self._batches(trainer))

    def on_train_epoch_start(self, trainer: Any, module: Any) -> None:
        self._started(trainer)

    def on_train_batch_start(self, trainer: Any, module: Any, batch: Any, batch_idx: int) -> None:
        # A run that resumes within an epoch has no on_train_epoch_start.
        self._started(trainer).begin_step()

    def on_before_optimizer_step(self, trainer: Any, module: Any, optimizer: Any) -> None:
        run, step = self._started(trainer), trainer.global_step
        # Under DeepSpeed this hook follows every batch, also one that is only accumulated.
        if step == self._step_of_rate:
            return
        self._step_of_rate = step
        if step == self._first_step:
            run.observe(lambda: _optimizer_settings(trainer))
        if run.logs_step(step + 1) and optimizer is trainer.optimizers[0]:
            run.log_number("opt_learning_rate", _hyperparameters.current_rate(optimizer), step + 1)

    def on_train_batch_end(self, trainer: Any, module: Any, outputs: Any, batch: Any, batch_idx: int) -> None:
        run = self._started(trainer)
        if self._first_step == 0 and trainer.is_last_batch:
            self._layout = self._layout.after_stream_ended(self._batches(trainer))
            if self._layout.guesses_last_batch() and length_of(trainer.train_dataloader) is None:
                run.say_once(GUESSED_LAST_BATCH)
        run.progress = self._progress(trainer)
        loss = outputs.get("loss") if isinstance(outputs, Mapping) else outputs
        logs_step = run.logs_step(self._step + 1)
        if logs_step and isinstance(loss, torch.Tensor):
            self._losses.append(copy_of_loss(loss))
        if trainer.global_step == self._step:
            return
        if logs_step:
            # Lightning has divided each by the number of batches that it accumulates.
            mean = torch.stack(self._losses).mean() * trainer.accumulate_grad_batches if self._losses else None
            run.log_loss(mean, self._step + 1)
        self._losses.clear()
        self._step = trainer.global_step

    def on_validation_start(self, trainer: Any, module: Any) -> None:
        if self._training:
            run = self._started(trainer)
            run.observe(lambda: _optimizer_settings(trainer))
            run.begin_evaluation(_eval_samples(trainer))

    def on_validation_end(self, trainer: Any, module: Any) -> None:
        if self._run and self._run.end_evaluation(self.metric or "val_loss", trainer.callback_metrics):
            trainer.should_stop = True

    def on_train_end(self, trainer: Any, module: Any) -> None:
        run, self._run, self._training = self._run, None, False
        if run:
            run.finish()

    def on_exception(self, trainer: Any, module: Any, exception: BaseException) -> None:
        run, self._run, self._training = self._run, None, False
        if run:
            run.abandon(exception)
