"""Makes logs and submissions that pass, for tests to spoil, and runs the program on them."""

from __future__ import annotations

import dataclasses
import json
import os
import pathlib
import shutil
import subprocess
import tempfile
import time
import unittest
from collections.abc import Iterable, Sequence
from typing import Any

PROGRAM = pathlib.Path(os.environ.get("MLCOMPLY", "compliance/mlcomply")).absolute()
RESULT = "Org/results/box/llama31_8b"
INTERVAL = 12288
SEPTEMBER_2025_MS = 1_757_500_000_000
OCTOBER_2026_MS = 1_791_000_000_000
DAY_MS = 86_400_000
Json = dict[str, Any]

ADAMW = {"opt_name": "adamw", "opt_adamw_beta_1": 0.9, "opt_learning_rate_warmup_steps": 0}
LLAMA = ADAMW | {
    "submission_benchmark": "llama31_8b",
    "global_batch_size": 32,
    "eval_samples": 1024,
    "max_sequence_length": 8192,
    "max_steps": 1200000,
    "opt_adamw_beta_2": 0.95,
    "opt_adamw_epsilon": 1e-5,
    "opt_adamw_weight_decay": 0.1,
    "opt_gradient_clip_norm": 1.0,
    "opt_base_learning_rate": 0.001,
    "opt_end_learning_rate": 0.0001,
    "opt_learning_rate_decay_steps": 1200000,
    "opt_learning_rate_decay_schedule": "cosine with linear warmup",
}
DISCLOSURES = {
    "config_filename": "config_box.sh",
    "micro_batch_size": 2,
    **dict.fromkeys(("tensor_parallelism", "pipeline_parallelism", "context_parallelism", "expert_parallelism"), 1),
    **{"lowest_numerical_precision_in_" + part: "fp8" for part in ("linear", "attn", "comm")},
}
GRPO = {
    **ADAMW,
    **DISCLOSURES,
    "submission_benchmark": "qwen35_397b_grpo",
    "global_batch_size": 256,
    "num_prompts_per_step": 16,
    "num_generations_per_prompt": 16,
    "eval_samples": 251,
    "init_checkpoint_step": 0,
    "max_sequence_length": 65536,
    "max_steps": 40,
    "opt_adamw_beta_2": 0.999,
    "opt_adamw_epsilon": 1e-8,
    "opt_adamw_weight_decay": 0,
    "opt_gradient_clip_norm": 0.125,
    "opt_base_learning_rate": 1e-6,
    "opt_learning_rate_decay_schedule": "constant",
    "generation_training_rollout_temperature": 1,
    "generation_training_rollout_top_p": 1,
    "generation_validation_rollout_temperature": 0.1,
    "generation_validation_rollout_top_p": 0.95,
}
SYSTEM_FIELDS = """system_name host_processor_model_name host_processor_core_count host_processor_vcpu_count
    host_processor_frequency host_processor_caches host_processor_interconnect host_memory_capacity host_storage_type
    host_storage_capacity host_networking host_networking_topology host_memory_configuration accelerator_model_name
    accelerator_host_interconnect accelerator_frequency accelerator_on-chip_memories accelerator_memory_configuration
    accelerator_memory_capacity accelerator_interconnect accelerator_interconnect_topology cooling hw_notes framework
    other_software_stack operating_system sw_notes"""


class Log:
    """A run's records. Each change returns the log itself."""

    def __init__(self, settings: Json, curve: Sequence[tuple[int, float]], start_ms: int, index: int = 0) -> None:
        """Each point of the curve takes one minute, and `index` seconds more."""
        self.records: list[Json] = []
        self.now = start_ms + index * 5_000_000
        self.add("cache_clear", True).add("init_start")
        identity = {"submission_org": "Org", "submission_platform": "box", "submission_division": "closed"}
        common = {"seed": 104729 * (index + 1), "train_samples": 500_000, "gradient_accumulation_steps": 1}
        for key, value in (identity | common | settings).items():
            self.add(key, value)
        self.now += 20_000
        self.add("init_stop").add("run_start")
        done = 0
        for samples, quality in curve:
            self.add("block_start", samples_count=done)
            self.now, done = self.now + 60_000 + 1000 * index, samples
            self.add("block_stop", samples_count=done).add("eval_accuracy", quality, samples_count=done, epoch_num=0)
        self.add("run_stop", status="success")

    def add(self, key: str, value: Any = None, **metadata: Any) -> Log:
        metadata = {"file": "/workspace/train.py", "lineno": 7} | metadata
        head = {"namespace": "", "time_ms": self.now, "event_type": "POINT_IN_TIME"}
        self.records.append(head | {"key": key, "value": value, "metadata": metadata})
        return self

    def all(self, key: str) -> list[Json]:
        return [record for record in self.records if record["key"] == key]

    def change(self, name: str, **members: Any) -> Log:
        for record in self.all(name):
            record.update(members)
        return self

    def annotate(self, key: str, **metadata: Any) -> Log:
        for record in self.all(key):
            record["metadata"].update(metadata)
        return self

    def shift(self, milliseconds: int) -> Log:
        for record in self.records:
            record["time_ms"] += milliseconds
        return self

    def line_of(self, key: str) -> int:
        return self.records.index(self.all(key)[0]) + 1

    def text(self, lines: int | None = None) -> str:
        return "".join(f":::MLLOG {json.dumps(record)}\n" for record in self.records[:lines])


def llama(index: int = 0, points: Iterable[int] = range(INTERVAL, 16 * INTERVAL, INTERVAL), **settings: Any) -> Log:
    """A run of round 5.1.0. Ten with the usual points pass the convergence test, and score 16.125 minutes."""
    samples = list(points)
    curve = [(at, round(3.25 + 0.1 * (len(samples) - 1 - i) + index / 997, 6)) for i, at in enumerate(samples)]
    return Log(LLAMA | settings, curve, SEPTEMBER_2025_MS, index)


def grpo(curve: Sequence[tuple[int, float]]) -> Log:
    """A run of round 6.1.0, whose evaluations are due at 4608, 4864 and so on."""
    return Log(GRPO, curve, OCTOBER_2026_MS)


@dataclasses.dataclass
class Answer:
    status: int
    out: str
    err: str

    def objects(self) -> list[Json]:
        return [json.loads(line) for line in self.out.splitlines()]


class FolderTest(unittest.TestCase):
    """Each test has an empty folder, in which the program runs."""

    def setUp(self) -> None:
        self.root = pathlib.Path(tempfile.mkdtemp(dir="/tmp"))
        self.root.chmod(0o755)
        self.addCleanup(shutil.rmtree, self.root)

    def write(self, path: str, content: Log | str | bytes) -> pathlib.Path:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        text = content.text() if isinstance(content, Log) else content
        file.write_bytes(text.encode() if isinstance(text, str) else text)
        return file

    def write_runs(self, pattern: str, logs: Iterable[Log] | None = None) -> None:
        for index, log in enumerate(logs or map(llama, range(10))):
            self.write(pattern.format(index), log)

    def write_submission(self, logs: Iterable[Log] | None = None, **fields: Any) -> None:
        system: Json = dict.fromkeys(SYSTEM_FIELDS.split(), "some")
        system |= dict.fromkeys(("number_of_nodes", "host_processors_per_node", "accelerators_per_node"), "2")
        system |= {"submitter": "Org", "division": "closed", "status": "Available on-premise"} | fields
        self.write("Org/systems/box.json", json.dumps(system, indent=2))
        self.write(RESULT.replace("results/box", "benchmarks") + "/implementations/torch/train.py", "pass\n" * 30)
        self.write_runs(RESULT + "/result_{}.txt", logs)

    def contents(self, folder: str = ".") -> dict[str, bytes]:
        files = (self.root / folder).rglob("*")
        return {str(file.relative_to(self.root)): file.read_bytes() for file in files if file.is_file()}

    def age(self, folder: str) -> None:
        """Makes the folder's files a week old, as those of jobs that have long ended."""
        for file in (self.root / folder).iterdir():
            os.utime(file, (time.time() - 7 * DAY_MS / 1000,) * 2)

    def run_program(self, command: str, unprivileged: bool = False, before: str = "") -> Answer:
        """Spaces part the command's words. Permissions bind only an unprivileged user. Bash runs `before` first."""
        arguments: list[str | pathlib.Path] = [PROGRAM, *command.split()]
        if before:
            arguments = ["bash", "-c", before + '; exec "$@"', "bash", *arguments]
        if unprivileged and os.geteuid() == 0:
            # A sandbox may have no other user to become.
            arguments = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", *arguments]
        done = subprocess.run(arguments, cwd=self.root, capture_output=True, text=True, timeout=60, check=False)
        return Answer(done.returncode, done.stdout, done.stderr)

    def judge(self, command: str) -> Json:
        """The one object of a command with --format json."""
        answer = self.run_program(command + " --format json")
        self.assertEqual(len(answer.objects()), 1, answer)
        return answer.objects()[0]

    def check(self, log: Log | str | bytes, flags: str = "") -> Json:
        self.write("run.log", log)
        return self.judge("check run.log " + flags)

    def only(self, judged: Json, rule: str, verdict: str = "pass") -> Json:
        """Asserts the verdict, and that all findings are of this rule. Returns the first."""
        found = {finding["rule"] for finding in judged["findings"]}
        self.assertEqual((judged["verdict"], found), (verdict, {rule}), judged["findings"])
        first: Json = judged["findings"][0]
        return first

    def assert_clean(self, judged: Json) -> None:
        self.assertEqual((judged["verdict"], judged["findings"]), ("pass", []))

    def assert_has(self, text: str, *parts: str) -> None:
        for part in parts:
            self.assertIn(part, text)
