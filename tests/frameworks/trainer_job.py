"""One rank of a fine-tuning with the Hugging Face Trainer. Its argument names the way in which the ranks work."""

from __future__ import annotations

import sys
from typing import Any
from unittest import mock

import fine_tuning as task
from accelerate import DistributedType, PartialState
from mlcomply.integrations.transformers import ComplianceCallback
from torch import distributed
from transformers import Trainer, TrainingArguments
from transformers.distributed import DistributedConfig

# DeepSpeed's own optimizer and scheduler. Without torch_adam it would compile a kernel.
ADAMW = {"lr": "auto", "betas": "auto", "eps": "auto", "weight_decay": "auto", "torch_adam": True}
OWN_OPTIMIZER = {"optimizer": {"type": "AdamW", "params": ADAMW}}
COSINE = {"total_num_steps": "auto", "warmup_num_steps": "auto", "warmup_type": "linear", "cos_min_ratio": 0}
OWN_SCHEDULER = {"scheduler": {"type": "WarmupCosineLR", "params": COSINE}}


def zero(stage: int, **config: Any) -> dict[str, Any]:
    """It has no gradient_clipping, so DeepSpeed clips at its default and not at max_grad_norm."""
    sizes = dict.fromkeys(("train_micro_batch_size_per_gpu", "gradient_accumulation_steps"), "auto")
    return {"deepspeed": {**sizes, "zero_optimization": {"stage": stage}, **config}, "use_cpu": False}


ARGUMENTS: dict[str, dict[str, Any]] = {
    "ddp": {},
    "fsdp2": {"fsdp": True, "fsdp_config": {"version": 2}, "use_cpu": False},
    "zero0": zero(0),
    "zero1": zero(1, **OWN_OPTIMIZER),
    "zero2": zero(2, **OWN_OPTIMIZER, **OWN_SCHEDULER, gradient_clipping="auto"),
    "zero3": zero(3),
    "tensor": {"use_cpu": False},
    "dispatched_stream": {},
    "sharded_stream": {"accelerator_config": {"dispatch_batches": False}},
    "rebalance": {"train_sampling_strategy": "batch_rebalance", "optim": "paged_adamw_8bit"},
}


def pass_for_gpus() -> None:
    """Accelerate offers FSDP, DeepSpeed and tensor parallelism only on accelerators, though all three run on gloo."""
    distributed.init_process_group("gloo")
    mock.patch.object(PartialState, "_prepare_backend", return_value=("gloo", DistributedType.MULTI_GPU)).start()
    mock.patch.dict("os.environ", ACCELERATE_TORCH_DEVICE="cpu").start()


def main(way: str) -> None:
    if "deepspeed" in ARGUMENTS[way]:
        task.spare_deepspeed_its_compiler()
    if ARGUMENTS[way].get("use_cpu") is False:
        pass_for_gpus()
    usual = {
        "use_cpu": True,
        "seed": task.SEED,
        "per_device_train_batch_size": task.MICRO_BATCH,
        "per_device_eval_batch_size": task.EVAL_SAMPLES // 2,
        "gradient_accumulation_steps": task.ACCUMULATION,
        "learning_rate": task.RATE,
        "adam_beta1": task.BETAS[0],
        "adam_beta2": task.BETAS[1],
        "adam_epsilon": task.EPSILON,
        "weight_decay": task.DECAY,
        "max_grad_norm": task.CLIP,
        "lr_scheduler_type": "cosine",
        "warmup_steps": task.WARMUP,
        "max_steps": task.STEPS,
        "eval_strategy": "steps",
        "eval_steps": 2,
        "logging_steps": 1,
        "save_strategy": "no",
        "disable_tqdm": True,
        "dataloader_pin_memory": False,
    }
    arguments = TrainingArguments(**usual | ARGUMENTS[way])
    plan = {f"layers.*.mlp.{name}": style for name, style in task.TENSOR_PLAN.items()}
    divided = {"distributed_config": DistributedConfig(tp_size=2), "base_model_tp_plan": plan}
    model = task.load_model(**divided if way == "tensor" else {})
    train, test = (task.Stream(each) if way.endswith("stream") else each for each in task.load_data())
    compliance = ComplianceCallback(**task.CALLBACK_OPTIONS)
    trainer = Trainer(model, arguments, train_dataset=train, eval_dataset=test, callbacks=[compliance])
    witness = task.Witness(model, lambda: trainer.state.global_step)
    trainer.train()
    witness.write(
        wrapper=type(trainer.model_wrapped).__name__,
        tensor_parallelism=trainer.get_tp_size(),
        global_batch_size=trainer.get_total_train_batch_size(arguments),
        clip_norm=trainer.deepspeed.gradient_clipping() if trainer.deepspeed else arguments.max_grad_norm,
        losses=[each["loss"] for each in trainer.state.log_history if "loss" in each],
        eval_losses=[each["eval_loss"] for each in trainer.state.log_history if "eval_loss" in each],
    )


if __name__ == "__main__":
    main(sys.argv[-1])
