"""Made-up logs that pass rounds 6.0.0 and 6.1.0, for which no published ones are at hand."""

import json
import math
from typing import Any

Record = dict[str, Any]

ADAMW = {
    "opt_name": "adamw",
    "opt_adamw_beta_1": 0.9,
    "opt_adamw_beta_2": 0.95,
    "opt_adamw_epsilon": 1e-5,
    "opt_adamw_weight_decay": 0.1,
    "opt_gradient_clip_norm": 1.0,
    "opt_base_learning_rate": 4e-4,
    "opt_end_learning_rate": 4e-5,
    "opt_learning_rate_warmup_steps": 100,
    "opt_learning_rate_decay_steps": 1199900,
    "opt_learning_rate_decay_schedule": "cosine with linear warmup",
    "max_sequence_length": 8192,
    "max_steps": 1200000,
}

# The batch size, the other hyperparameters, the first evaluation, the interval, and a quality that passes.
BENCHMARKS: dict[str, tuple[int, dict[str, Any], int, int, float]] = {
    "llama31_8b": (32, ADAMW, 12288, 12288, 0.9),
    "gpt_oss_20b": (32, ADAMW, 12288, 12288, 3.34),
    "llama31_405b": (
        2304,
        ADAMW
        | {
            "opt_base_learning_rate": 16e-5,
            "opt_end_learning_rate": 8e-7,
            "opt_learning_rate_warmup_steps": 4000,
            "opt_learning_rate_decay_steps": 596000,
            "init_checkpoint_step": 0,
            "eval_samples": 5760,
        },
        331776,
        18432,
        5.6,
    ),
    "deepseekv3_671b": (
        15360,
        ADAMW
        | {
            "opt_base_learning_rate": 0.000023238,
            "opt_adamw_epsilon": 1e-8,
            "opt_learning_rate_warmup_steps": 4,
            "opt_learning_rate_decay_steps": 11996,
            "max_sequence_length": 4096,
            "moe_aux_loss_coeff": 0.01,
        },
        660480,
        15360,
        3.6,
    ),
    "flux1": (1024, ADAMW | {"opt_adamw_epsilon": 1e-8, "evaluation_frequency": 262144}, 262144, 262144, 0.586),
    "llama2_70b_lora": (
        8,
        ADAMW
        | {
            "lora_alpha": 32,
            "lora_rank": 16,
            "opt_gradient_clip_norm": 0.3,
            "opt_adamw_weight_decay": 1e-4,
            "opt_learning_rate_training_steps": 1024,
        },
        1536,
        384,
        0.925,
    ),
    "dlrm_dcnv2": (
        55296,
        {
            "opt_name": "adagrad",
            "opt_adagrad_epsilon": 1e-8,
            "opt_adagrad_initial_accumulator_value": 0,
            "opt_adagrad_learning_rate_decay": 0,
            "opt_weight_decay": 0,
            "opt_base_learning_rate": 0.004,
            "opt_learning_rate_warmup_steps": 0,
            "opt_learning_rate_decay_start_step": 0,
            "opt_learning_rate_decay_steps": 0,
            "eval_samples": 89137319,
        },
        1,
        1,
        0.80275,
    ),
    "qwen35_397b_grpo": (
        512,
        ADAMW
        | {
            "num_prompts_per_step": 32,
            "num_generations_per_prompt": 16,
            "opt_base_learning_rate": 1e-6 * math.sqrt(2),
            "opt_gradient_clip_norm": 0.125 * math.sqrt(0.5),
            "opt_adamw_beta_2": 0.999,
            "opt_adamw_epsilon": 1e-8,
            "opt_adamw_weight_decay": 0.0,
            "opt_learning_rate_warmup_steps": 0,
            "opt_learning_rate_decay_schedule": "constant",
            "max_sequence_length": 65536,
            "init_checkpoint_step": 0,
            "eval_samples": 251,
            "generation_training_rollout_temperature": 1.0,
            "generation_training_rollout_top_p": 1.0,
            "generation_validation_rollout_temperature": 0.1,
            "generation_validation_rollout_top_p": 0.95,
        },
        5120,
        512,
        0.691,
    ),
    "dlrmv4": (
        8192,
        {
            "opt_name": "Adam",
            "opt_sparse_name": "RowWiseAdagrad",
            "opt_base_learning_rate": 1e-6,
            "opt_sparse_base_learning_rate": 1e-6,
            "opt_adam_beta_1": 0.95,
            "opt_adam_beta_2": 0.999,
            "opt_adam_epsilon": 1e-8,
            "opt_weight_decay": 0.0,
            "opt_gradient_clip_norm": 1.0,
            "opt_learning_rate_warmup_steps": 24000,
            "opt_learning_rate_warmup_start_lr": 0.0,
            "max_sequence_length": 4096,
            "eval_every_data_pct": 0.001,
            "train_samples": 2290835423,
            "eval_samples": 2058204,
        },
        25 * 2293760,
        2293760,
        0.75,
    ),
}


def made_up_log(benchmark: str, division: str, evaluations: int = 3) -> list[Record]:
    batch, settings, first, interval, quality = BENCHMARKS[benchmark]
    values = {
        "submission_benchmark": benchmark,
        "submission_division": division,
        "submission_org": "org",
        "submission_platform": "system",
        "cache_clear": True,
        "init_start": None,
        "seed": 12345,
        "global_batch_size": batch,
        "gradient_accumulation_steps": 1,
        "train_samples": 1000,
        "eval_samples": 1024,
        "config_filename": "config.sh",
        "micro_batch_size": 1,
        **{f"{kind}_parallelism": 2 for kind in ("tensor", "pipeline", "context", "expert")},
        **{f"lowest_numerical_precision_in_{part}": "fp8" for part in ("linear", "attn", "comm")},
        **settings,
        "init_stop": None,
        "run_start": None,
    }
    records: list[tuple[str, Any, Record]] = [(key, value, {}) for key, value in values.items()]
    for i in range(evaluations):
        progress = {"samples_count": first + i * interval, "epoch_num": round(0.05 * (i + 1), 2)}
        records += [(key, None, progress) for key in ("block_start", "block_stop", "eval_start", "eval_stop")]
        records += [(key, quality, progress) for key in ("averaged_validation_loss", "eval_accuracy")]
    records.append(("run_stop", None, {"status": "success"}))
    return [
        {
            "namespace": "",
            "time_ms": 1790000000000 + 1000 * i,
            "event_type": "POINT_IN_TIME",
            "key": key,
            "value": value,
            "metadata": {"file": "train.py", "lineno": 1, **metadata},
        }
        for i, (key, value, metadata) in enumerate(records)
    ]


def spell(records: list[Record], ruleset: str) -> str:
    if ruleset != "0.6.0":
        return "".join(f":::MLLOG {json.dumps(record)}\n" for record in records)
    bodies = [{part: each[part] for part in ("value", "metadata") if part in each} for each in records]
    return "".join(
        f":::MLL {record['time_ms'] / 1000:.3f} {record['key']}: {json.dumps(body)}\n"
        for record, body in zip(records, bodies, strict=True)
    )
