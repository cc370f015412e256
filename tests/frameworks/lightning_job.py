"""One rank of a fine-tuning with Lightning. Its argument names the way in which the ranks work."""

from __future__ import annotations

import sys
from typing import Any

import fine_tuning as task
import lightning
import torch
from lightning.pytorch.strategies import DDPStrategy, DeepSpeedStrategy, ModelParallelStrategy
from mlcomply.integrations.lightning import ComplianceCallback
from torch.distributed.fsdp import fully_shard
from torch.distributed.tensor import DTensor
from torch.distributed.tensor.parallel import ColwiseParallel, RowwiseParallel, parallelize_module
from torch.utils.data import DataLoader
from transformers import get_scheduler


class DeepSpeedOnCpus(DeepSpeedStrategy):
    """Lightning offers DeepSpeed only on GPUs, though it runs on gloo."""

    @property
    def root_device(self) -> torch.device:
        return torch.device("cpu", 0)  # DeepSpeed needs an index.

    def setup_environment(self) -> None:
        DDPStrategy.setup_environment(self)

    def setup_distributed(self) -> None:
        self.set_world_ranks()
        self._init_deepspeed_distributed()


def strategy_of(way: str) -> Any:
    if way.startswith("zero"):
        task.spare_deepspeed_its_compiler()
        # Its gradient_clipping wins over the Trainer's gradient_clip_val.
        config = {"zero_optimization": {"stage": int(way[-1])}, "gradient_clipping": 0.7}
        return DeepSpeedOnCpus(config=config | {"zero_allow_untested_optimizer": True})
    if way == "ddp":
        return DDPStrategy()
    return ModelParallelStrategy(*((1, 2) if way == "tensor" else (2, 1)))


class LanguageModel(lightning.LightningModule):
    def __init__(self, way: str) -> None:
        super().__init__()
        self.way = way
        self.model = task.load_model()
        self.losses: list[float] = []
        self.eval_losses: list[float] = []

    def configure_model(self) -> None:
        styles = {"colwise": ColwiseParallel, "rowwise": RowwiseParallel}
        if self.way == "tensor":
            for layer in self.model.model.layers:
                plan = {name: styles[style]() for name, style in task.TENSOR_PLAN.items()}
                parallelize_module(layer.mlp, self.device_mesh["tensor_parallel"], plan)
            # Lightning cannot clip divided and whole parameters together.
            for name, parameter in self.model.named_parameters():
                parameter.requires_grad_(parameter.requires_grad and ".mlp." in name)
        elif self.way == "fsdp2":
            for part in (*self.model.model.layers, self.model):
                fully_shard(part, mesh=self.device_mesh["data_parallel"])

    def on_train_start(self) -> None:
        self.wrapper = type(self.model if self.way in ("fsdp2", "tensor") else self.trainer.model).__name__

    def training_step(self, batch: task.Sample) -> Any:
        loss = self.model(**batch).loss
        self.log("loss", loss, sync_dist=True)
        # Under loss_parallel(), the loss is such a tensor.
        return DTensor.from_local(loss, self.device_mesh["tensor_parallel"]) if self.way == "tensor" else loss

    def on_train_batch_end(self, *_: Any) -> None:
        self.losses.append(self.trainer.callback_metrics["loss"].item())

    def validation_step(self, batch: task.Sample) -> None:
        self.log("val_loss", self.model(**batch).loss, sync_dist=True, batch_size=len(batch["labels"]))

    def on_validation_end(self) -> None:
        if not self.trainer.sanity_checking:
            self.eval_losses.append(self.trainer.callback_metrics["val_loss"].item())

    def configure_optimizers(self) -> Any:
        trained = [each for each in self.parameters() if each.requires_grad]
        optimizer = torch.optim.AdamW(trained, task.RATE, task.BETAS, task.EPSILON, task.DECAY)
        scheduler = get_scheduler("cosine", optimizer, task.WARMUP, task.STEPS)
        return [optimizer], [{"scheduler": scheduler, "interval": "step"}]


def main(way: str) -> None:
    lightning.seed_everything(task.SEED)
    trainer = lightning.Trainer(
        accelerator="cpu",
        devices=2,
        strategy=strategy_of(way),
        max_steps=task.STEPS,
        accumulate_grad_batches=task.ACCUMULATION,
        gradient_clip_val=task.CLIP,
        val_check_interval=2 * task.ACCUMULATION,
        check_val_every_n_epoch=None,
        logger=False,
        enable_checkpointing=False,
        enable_progress_bar=False,
        enable_model_summary=False,
        callbacks=[ComplianceCallback(**task.CALLBACK_OPTIONS)],
    )
    module = LanguageModel(way)
    train, test = task.load_data()
    witness = task.Witness(module.model, lambda: trainer.global_step)
    trainer.fit(module, DataLoader(train, task.MICRO_BATCH), DataLoader(test, task.EVAL_SAMPLES // 2))
    by_deepspeed = way.startswith("zero")
    replicas = trainer.distributed_sampler_kwargs["num_replicas"]
    witness.write(
        wrapper=module.wrapper,
        tensor_parallelism=trainer.world_size // replicas,
        global_batch_size=task.MICRO_BATCH * task.ACCUMULATION * replicas,
        clip_norm=trainer.model.gradient_clipping() if by_deepspeed else trainer.gradient_clip_val,
        losses=torch.tensor(module.losses).view(-1, task.ACCUMULATION).mean(1).tolist(),
        eval_losses=module.eval_losses,
    )


if __name__ == "__main__":
    main(sys.argv[-1])
