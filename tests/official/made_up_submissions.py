"""Made-up submissions, with a random few of the faults that real ones have."""

import json
import random
from collections.abc import Callable
from pathlib import Path

from made_up_logs import BENCHMARKS, Record, made_up_log, spell
from mlperf_logging import benchmark_meta

SYSTEM_FIELDS = """submitter division status system_name number_of_nodes host_processors_per_node
    host_processor_model_name host_processor_core_count host_processor_vcpu_count host_processor_frequency
    host_processor_caches host_processor_interconnect host_memory_capacity host_storage_type host_storage_capacity
    host_networking host_networking_topology host_memory_configuration accelerators_per_node accelerator_model_name
    accelerator_host_interconnect accelerator_frequency accelerator_on-chip_memories accelerator_memory_configuration
    accelerator_memory_capacity accelerator_interconnect accelerator_interconnect_topology cooling hw_notes framework
    other_software_stack operating_system sw_notes"""


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def changed(records: list[Record], key: str, **change: object) -> list[Record]:
    return [each | change if each["key"] == key else each for each in records]


def power_log(start_ms: int, draw: random.Random) -> str:
    keys = ["conversion_eff", "power_measurement_start", *["power_reading"] * 9, "power_measurement_stop"]
    records = [
        {"time_ms": start_ms + 1000 * i, "key": key, "value": draw.uniform(0.9, 1) * (500 if i else 1), "metadata": {}}
        for i, key in enumerate(keys[: draw.choice([-1, len(keys)])])
    ]
    return spell(records, "6.0.0")


def write_submission(root: Path, ruleset: str, benchmark: str, progress: float, draw: random.Random) -> Path:
    """One result whose runs converge at about `progress`. Returns its folder."""
    system = dict.fromkeys(SYSTEM_FIELDS.split(), "2") | {"submitter": "org", "division": "closed", "status": "Preview"}
    write(root / "systems/box.json", json.dumps(system | {"hw_notes": 'a, "b"', "sw_notes": ""}))
    folder = root / "results/box" / benchmark
    _, _, first, interval, _ = BENCHMARKS[benchmark]
    metered = draw.random() < 0.3
    for run in range(benchmark_meta.get_result_file_counts("training")[benchmark]):
        own = progress * draw.uniform(0.97, 1.03)
        evaluations = round(own / 0.05) if interval == 1 else max(round((own - first) / interval), 0) + 1
        records = changed(made_up_log(benchmark, "closed", evaluations), "seed", value=draw.getrandbits(40))
        records[-1]["time_ms"] += draw.randrange(10**6)
        write(folder / f"result_{run}.txt", spell(records, ruleset))
        for node in range(2 if metered else 0):
            write(folder / f"power/result_{run}/node_{node}.txt", power_log(records[0]["time_ms"], draw))
    return folder


def spoil(root: Path, folder: Path, draw: random.Random) -> str:
    """Makes one change, and returns its name."""
    log = draw.choice(sorted(folder.glob("result_*.txt")))
    system = root / "systems/box.json"

    def edit(path: Path, old: str, new: str) -> Callable[[], object]:
        return lambda: path.write_text(path.read_text().replace(old, new))

    def seed(value: str) -> Callable[[], object]:
        return edit(log, '"key": "seed", "value": ', f'"key": "seed", "value": {value}, "was": ')

    def params(where: Path) -> Callable[[], object]:
        text = draw.choice(["rcp-bypass", "seed-checker-bypass"]) + draw.choice(["", "\n", "\r\n", " "])
        return lambda: (where / "package_checker_params").write_text(text)

    changes = {
        "one log fewer": log.unlink,
        "one log more": lambda: write(folder / "result_99.txt", log.read_text()),
        "aborted": edit(log, '"success"', '"aborted"'),
        "no cache_clear": edit(log, "cache_clear", "other"),
        "no seed": edit(log, '"seed"', '"other"'),
        "seed 7": seed("7"),
        "seed '7'": seed('"7"'),
        "seed null": seed("null"),
        "a repeat": lambda: log.write_text(log.read_text().splitlines(True)[2] + log.read_text()),
        "cut off": lambda: log.write_text(log.read_text()[:-30]),
        "broken record": lambda: log.write_text(log.read_text() + ":::MLLOG {\n"),
        "null accuracy": edit(log, '"eval_accuracy", "value": ', '"eval_accuracy", "value": null, "was": '),
        "no progress": edit(log, '"samples_count"', '"other"'),
        "no metadata": edit(
            log, '"key": "run_stop", "value": null, "metadata"', '"key": "run_stop", "value": null, "x"'
        ),
        "open log": edit(log, '"closed"', '"open"'),
        "Closed log": edit(log, '"closed"', '"Closed"'),
        "other benchmark": edit(log, f'"{folder.name}"', '"other"'),
        "other batch": edit(log, '"global_batch_size", "value": ', '"global_batch_size", "value": 1'),
        "open system": edit(system, '"closed"', '"open"'),
        "Closed system": edit(system, '"closed"', '"Closed"'),
        "status": edit(system, "Preview", "preview"),
        "no cooling": edit(system, "cooling", "other"),
        "node 5": lambda: write(folder / "power" / log.stem / "node_5.txt", power_log(0, draw)),
        "node 2": lambda: write(folder / "power" / log.stem / "node_2.txt", power_log(0, draw)),
        "system's params": params(folder.parent),
        "result's params": params(folder),
    }
    name = draw.choice(sorted(changes))
    changes[name]()
    return name
