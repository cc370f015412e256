"""Made-up files of MLPerf Inference 6.1 that pass without advice. Each function gives paths with their lines."""

import calendar
import hashlib
import json
import os
import pathlib
import re
import sys
import time
from typing import Any

Files = dict[str, list[str]]

SEEDS = {
    "effective_qsl_rng_seed": 2085463073848966840,
    "effective_sample_index_rng_seed": 2747215439041700203,
    "effective_schedule_rng_seed": 16159082839903944936,
}
SYSTEM_FIELDS = """system_name host_processor_model_name host_processors_per_node host_processor_core_count
    host_memory_capacity host_memory_configuration host_storage_capacity host_storage_type host_networking
    host_network_card_count host_networking_topology accelerator_model_name accelerator_memory_capacity
    accelerator_host_interconnect accelerator_memory_configuration accelerator_interconnect cooling framework
    operating_system other_software_stack host_processor_frequency host_processor_caches host_processor_interconnect
    accelerator_frequency accelerator_interconnect_topology accelerator_on-chip_memories hw_notes sw_notes
    system_type_detail power_management filesystem boot_firmware_version management_firmware_version other_hardware
    number_of_type_nics_installed nics_enabled_firmware nics_enabled_os nics_enabled_connected network_speed_mbit
    power_supply_quantity_and_rating_watts power_supply_details disk_drives disk_controllers system_power_only"""
MEASUREMENT_FIELDS = "input_data_types retraining starting_weights_filename weight_data_types weight_transformations"
# For each model: the size of its data set, its accuracy script's output, and its compliance tests.
MODELS = {
    "whisper": (1633, "Word Error Rate: 2.1%, accuracy=97.9%", ["TEST01"]),
    "resnet": (50000, "accuracy=76.078%, good=38039, total=50000", ["TEST01", "TEST04"]),
    "llama2-70b-99.9": (
        24576,
        "{'rouge1': 44.5, 'rouge2': 22.1, 'rougeL': 28.7, 'tokens_per_sample': 290.1}",
        ["TEST06"],
    ),
    "gpt-oss-120b": (6396, "{'exact_match': 83.5}", ["TEST07", "TEST09"]),
    "dlrm-v3": (
        349823,
        "metric/lifetime_ne/rating: 0.87\nmetric/lifetime_accuracy/rating: 0.7\nmetric/lifetime_gauc/rating: 0.79",
        ["TEST08"],
    ),
}
TEST_SETTINGS: dict[str, dict[str, Any]] = {
    "TEST01": {"effective_accuracy_log_sampling_target": 4096},
    "TEST04": {"effective_performance_issue_same": True},
    "TEST06": {"effective_accuracy_log_sampling_target": 100},
    "TEST07": {"effective_accuracy_log_sampling_target": 990},
    "TEST08": {"effective_accuracy_log_sampling_target": 4096},
    "TEST09": {"effective_accuracy_log_sampling_target": 10000},
}
BEGIN = calendar.timegm((2026, 7, 1, 12, 0, 0))


def stamp(seconds: float) -> str:
    return time.strftime("%m-%d-%Y %H:%M:%S.000", time.gmtime(BEGIN + seconds))


def record(key: str, value: object, is_error: bool = False, is_warning: bool = False) -> str:
    """In LoadGen's own layout."""
    metadata = {"is_error": is_error, "is_warning": is_warning, "file": "loadgen.cc", "line_no": 1, "pid": 7, "tid": 7}
    rest = {"time_ms": 0.5, "namespace": "mlperf::logging", "event_type": "POINT_IN_TIME", "metadata": metadata}
    return ":::MLLOG " + json.dumps({"key": key, "value": value, **rest})


def detail_log(model: str, scenario: str, accuracy: bool = False, **changes: object) -> list[str]:
    samples = MODELS[model][0]
    values: dict[str, Any] = {
        "loadgen_version": "6.0.17 @ 0000000",
        "test_datetime": "2026-07-01T12:00:00Z",
        "sut_name": "SUT",
        "qsl_reported_total_count": samples,
        "requested_use_token_latencies": model not in ("resnet", "dlrm-v3"),
        **({"effective_accuracy_sample_count": 4395} if model == "gpt-oss-120b" else {}),
        "effective_scenario": "Server" if scenario == "Interactive" else scenario,
        "effective_test_mode": "AccuracyOnly" if accuracy else "PerformanceOnly",
        "effective_samples_per_query": samples if scenario == "Offline" else 1,
        "effective_target_latency_ns": 15_000_000,
        "effective_target_latency_percentile": 0.99,
        "effective_min_duration_ms": 600_000,
        "effective_min_query_count": 1,
        **SEEDS,
        "effective_accuracy_log_sampling_target": 0,
        "effective_performance_issue_same": False,
        "effective_performance_sample_count": samples,
        "effective_sample_concatenate_permutation": True,
        "power_begin": stamp(0),
        "power_end": stamp(600),
    }
    if not accuracy:
        values |= {
            "result_validity": "VALID",
            "result_min_duration_met": True,
            "early_stopping_met": True,
            "result_query_count": 600_000,
            "result_overlatency_query_count": 100,
            "result_samples_per_second": 50.5,
            "result_completed_samples_per_sec": 1000.5,
            "result_tokens_per_second": 4040.0,
            "result_completed_tokens_per_second": 8080.0,
            "result_qps_without_loadgen_overhead": 500.0,
            "early_stopping_latency_ss": 2_000_000,
            "early_stopping_latency_ms": 3_000_000,
            "result_mean_query_latency_ns": 2_500_000,
            "result_90.00_percentile_latency_ns": 1_900_000,
            "result_first_token_99.00_percentile_latency_ns": 400_000_000,
            "result_time_per_output_token_99.00_percentile_ns": 30_000_000,
            "num_errors": 0,
        }
    return [record(key, value) for key, value in (values | changes).items()]


def run(folder: str, log: list[str]) -> Files:
    return {f"{folder}/mlperf_log_detail.txt": log, f"{folder}/mlperf_log_summary.txt": ["No errors encountered."]}


def measurements(folder: str) -> Files:
    return {
        f"{folder}/README.md": ["Run ./harness."],
        f"{folder}/user.conf": ["*.*.target_qps = 1000"],
        f"{folder}/measurements.json": [json.dumps(dict.fromkeys(MEASUREMENT_FIELDS.split(), "int8"))],
    }


def result(folder: str, model: str, scenario: str) -> Files:
    """`scenario` is that of the logs."""
    files = {
        **run(f"{folder}/performance/run_1", detail_log(model, scenario)),
        **run(f"{folder}/accuracy", detail_log(model, scenario, accuracy=True)),
        **measurements(folder),
        f"{folder}/accuracy/accuracy.txt": [MODELS[model][1], "hash=" + "5a" * 32],
        f"{folder}/accuracy/mlperf_log_accuracy.json": ['[{"seq_id": 0, "qsl_idx": 3, "data": "00"}]'],
    }
    for test in MODELS[model][2]:
        if test in ("TEST01", "TEST04"):
            files |= run(f"{folder}/{test}/performance/run_1", detail_log(model, scenario, **TEST_SETTINGS[test]))
            files[f"{folder}/{test}/verify_performance.txt"] = ["TEST PASS"]
        checks = [f"{name} check pass: True" for name in ("First token", "EOS", "Sample length")]
        files[f"{folder}/{test}/verify_accuracy.txt"] = checks if test == "TEST06" else ["TEST PASS"]
    return files


def responses(*entries: dict[str, Any]) -> list[str]:
    """An accuracy log. Bytes become hexadecimal, and an entry without qsl_idx gets its own number."""
    lines = []
    for i, entry in enumerate(entries):
        members = {name: value.hex().upper() if isinstance(value, bytes) else value for name, value in entry.items()}
        lines.append(json.dumps({"seq_id": i, "qsl_idx": i} | members) + "," * (i + 1 < len(entries)))
    return ["[", *lines, "]"]


def raw_run(folder: str, model: str, scenario: str, kind: str, *entries: dict[str, Any], **changes: Any) -> Files:
    """What LoadGen leaves of a run. `kind` is performance, accuracy or a test's name."""
    log = detail_log(model, scenario, kind == "accuracy", **TEST_SETTINGS.get(kind, {}) | changes)
    files = run(folder, log) | {f"{folder}/mlperf_log_accuracy.json": responses(*entries)}
    return files | ({f"{folder}/accuracy.txt": [MODELS[model][1]]} if kind == "accuracy" else {})


def organisation(division: str = "closed", system_type: str = "datacenter", **changes: object) -> Files:
    """Org, with the system box and no results."""
    system: dict[str, object] = dict.fromkeys(SYSTEM_FIELDS.split(), "N/A")
    system.update(submitter="Org", division=division, status="available", system_type=system_type)
    system.update(number_of_nodes=1, accelerators_per_node="8")
    return {
        f"{division}/Org/systems/box.json": [json.dumps(system | changes)],
        f"{division}/Org/src/README.md": ["The harness."],
        f"{division}/Org/calibration.md": ["Weights are rounded to INT8."],
    }


def power(folder: str, log: list[str], rounds_yaml: str) -> Files:
    """A session of the power tool around `log`, at 200 W. The tool's checksums come from the text of rounds.yaml."""
    ranging = [line.replace(stamp(0), stamp(-700)).replace(stamp(600), stamp(-100)) for line in log]
    readings = [f"Time,{stamp(second)},Watts,200.0,Volts,230,Amps,1,PF,0.9,Mark,s" for second in range(-700, 600, 50)]
    files = {
        **run("ranging", ranging),
        **run("run_1", log),
        "ranging/spl.txt": readings,
        "run_1/spl.txt": readings,
        "power/client.log": ["client"],
        "power/server.log": ["server"],
        "power/ptd_logs.txt": [
            f"{stamp(-800)}: Uncertainty checking for YokogawaWT310 is activated",
            f"{stamp(-710)}: Go with mark 's_ranging'",
            f"{stamp(-500)}: ERROR: Can't evaluate uncertainty of this sample!",
            f"{stamp(-90)}: Completed test",
        ],
    }
    started = "Starting untimed measurement, maximum 500000 samples at 1000ms with 0 rampup samples"
    measurement = [("SR,A,Auto", "Range A changed"), ("SR,V,Auto", "Range V changed"), ("Go,1000,0,s", started)]
    exchanges = [
        ("Hello", "Hello, PTDaemon here!"),
        ("Identify", "YokogawaWT310,1000,version=1.11.1-0000,OS=Linux"),
        ("RR", "Ranges,0,0.5,1,300"),
        *(2 * [*measurement, ("Stop", "Stopping untimed measurement")]),
        ("Stop", "Error: no measurement to stop"),
        *(2 * [("SR,A,0.5", "Range A changed")]),
        ("SR,V,Auto", "Range V changed"),
    ]
    session = {
        "version": "1.0",
        "timezone": 0,
        "modules": {},
        "sources": dict(re.findall(r'^  (\S+\.py): "(\w+)"$', rounds_yaml, re.MULTILINE)),
        "messages": [{"cmd": "mlcommons/power client v3", "reply": "mlcommons/power server v3"}],
        "uuid": {"client": "1" * 32, "server": "2" * 32},
        "session_name": "s",
        "results": {name: hashlib.sha1(text(lines).encode()).hexdigest() for name, lines in files.items()},
        "phases": {
            "ranging": [[BEGIN + second, 0] for second in (-720, -710, -90, -80)],
            "testing": [[BEGIN + second, 0] for second in (-20, -10, 610, 620)],
        },
        "ptd_messages": [{"cmd": command, "reply": reply} for command, reply in exchanges],
        "ptd_config": [{"device_type": 49}],
    }
    files["power/client.json"] = files["power/server.json"] = [json.dumps(session)]
    return {f"{folder}/performance/{name}": lines for name, lines in files.items()}


def endpoints(folder: str, samples: int, score: object, kind: str = "online", **changes: object) -> Files:
    summary = {
        "n_samples_issued": 60000,
        "duration_ns": 600e9,
        "qps": 99.5,
        "tps": 12000.0,
        "latency": {"avg": 9e8, "early_stopping_percentiles": {"90": 1e9, "99.0": 1.2e9}},
        "ttft": {"early_stopping_percentiles": {"99": 4e8}},
        "tpot": {"early_stopping_percentiles": {"99": 1e7}},
        "output_sequence_lengths": {"avg": 1300},
    }
    config = [
        f"type: {kind}",
        "settings:",
        "  runtime:",
        "    min_duration_ms: 600_000",
        f"    dataloader_random_seed: {SEEDS['effective_sample_index_rng_seed']}",
        f"    scheduler_random_seed: {SEEDS['effective_schedule_rng_seed']}",
    ]
    scores = [{"score": score, "total_samples": samples - 1}, {"response_counts": {"issued": 1}}]
    return {
        **measurements(folder),
        f"{folder}/config.yaml": config,
        f"{folder}/performance/result_summary.json": [json.dumps(summary | changes)],
        f"{folder}/accuracy/accuracy_results.json": [json.dumps({"accuracy_scores": scores})],
    }


def text(lines: list[str]) -> str:
    return "".join(line + "\n" for line in lines)


def files_of_the_pages() -> Files:
    """What the inputs of compliance/findings/pages/inference.yaml start from."""
    return {
        "mlperf_log_detail.txt": detail_log("resnet", "Server"),
        **organisation(),
        **result("closed/Org/results/box/whisper/Offline", "whisper", "Offline"),
    }


def write_fuzz_seeds(corpus: pathlib.Path) -> None:
    """In the form that tests/fuzz/inference_fuzzer.cc reads, whose source lists the files."""
    project = pathlib.Path(__file__).parents[3]
    source = (project / "tests/fuzz/inference_fuzzer.cc").read_text()
    names = re.findall(r'"([^"]+)"', source.split("kFiles = {")[1].split("}")[0])
    folder, model = "closed/Org/results/box/m/s", "llama2-70b-99.9"
    rounds = (project / "compliance/inference/data/rounds.yaml").read_text()
    nameplate = {"closed/Org/systems/box_power.yaml": ["a: {Min PSUs Needed: 1, PSUs: [{PowerCapacityWatts: 3}]}"]}
    seeds = {
        "loadgen": result(folder, model, "Server") | power(folder, detail_log(model, "Server"), rounds) | nameplate,
        "endpoints": endpoints(folder, 13368, {"f1": 1}),
    }
    for seed, files in seeds.items():
        files |= organisation()
        paths = [os.path.normpath(f"{folder}/{name}") for name in names]
        parts = [f"{chr(ord('a') + i)}\n{text(files[path])}" for i, path in enumerate(paths) if path in files]
        (corpus / seed).write_text("\f".join(parts))


if __name__ == "__main__":
    write_fuzz_seeds(pathlib.Path(sys.argv[1]))
