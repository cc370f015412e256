#!/usr/bin/env python3
"""Tests `mlcomply assemble`."""

import gzip
import json
import os
import random
import shutil
import unittest

from generated_runs import INTERVAL, RESULT, FolderTest, Log, llama

SYSTEM = {
    "submitter": "UNKNOWN_MLPERF_SUBMITTER",
    "status": "Available cloud",
    "system_name": "UNKNOWN_MLPERF_SYSTEM_NAME",
    "number_of_nodes": "2",
    "host_processors_per_node": "2",
    "accelerators_per_node": "8",
    "accelerator_model_name": "X1",
    "own_field": {"a": 1},
}
ASSEMBLE = "assemble --out Org jobs"


def job(log, lines=None):
    """As a scheduler saves it, with the shell's trace of the line that describes the system."""
    line = ":::SYSJSON " + json.dumps(SYSTEM)
    return f"+ echo '{line}'\n{line}\nloading\r".encode() + b"\xff\n" + log.text(lines).encode()


def paced(index, pace, place="/workspace/train.py"):
    """A run that takes `pace` times as long as the first, with its code at `place`."""
    log = llama(seed=1009 * (index + 1)).change("eval_accuracy", value=3 + index / 997)
    start = log.records[0]["time_ms"]
    for record in log.records:
        record["time_ms"] = start + round((record["time_ms"] - start) * pace)
        record["metadata"]["file"] = place
    return log.shift(5_000_000 * index)


def meter(log):
    """The power log of one node, for the time of that run."""
    readings = Log({}, [], 0)
    readings.records, readings.now = [], log.all("run_start")[0]["time_ms"]
    readings.add("power_measurement_start").now = log.all("run_stop")[0]["time_ms"]
    return readings.add("power_reading", 500).text()


class AssembleTest(FolderTest):
    def write_jobs(self, indices):
        for index in indices:
            self.write(f"jobs/slurm-{900 - index}.out", job(llama(index)))

    def sources(self, assembly):
        return [log["source"] for log in assembly["logs"]]

    def reasons(self, assembly):
        return {each["path"]: each["reason"] for each in assembly["left_out"]}

    def test_job_outputs_become_a_submission_and_the_rest_is_named(self):
        self.write_jobs(range(9))
        self.write("jobs/late/slurm-1.out.gz", gzip.compress(job(llama(9))))
        self.write("jobs/slurm-999.out", job(llama(3)))
        self.write("jobs/crashed.out", job(llama(20), -5))
        self.write("jobs/batch.out", job(llama(21, global_batch_size=64)))
        self.write("jobs/typo.out", job(llama(22, submission_benchmark="../../x")))
        self.write("jobs/notes.txt", "no records\n")
        assembly = self.judge(ASSEMBLE)
        self.assertEqual(assembly["verdict"], "pass")
        self.assertEqual(self.contents("Org/results"), {f"{RESULT}/result_{i}.txt": job(llama(i)) for i in range(10)})
        self.assertEqual(
            self.reasons(assembly),
            {
                "jobs/slurm-999.out": "duplicate",
                "jobs/crashed.out": "unfinished",
                "jobs/batch.out": "other-settings",
                "jobs/typo.out": "other-benchmark",
                "jobs/notes.txt": "no-log",
            },
        )
        system = json.loads((self.root / "Org/systems/box.json").read_text())
        self.assertEqual(system, system | SYSTEM | {"submitter": "Org", "system_name": "box", "division": "closed"})
        (unfilled,) = assembly["to_fill_in"]
        self.assertEqual(unfilled["fields"], [field for field, value in system.items() if value == ""])
        self.assert_has(self.run_program(ASSEMBLE).out, "jobs/crashed.out: it has no run_stop", "cooling", "PASS Org")

    def test_it_takes_the_median_window_and_not_the_best_runs(self):
        draw = random.Random(3)
        for trial in range(5):
            logs = [llama(index) for index in range(14)]
            minutes = [draw.uniform(40, 60) for _ in logs]
            for log, taken in zip(logs, minutes, strict=True):
                log.change("run_stop", time_ms=log.all("run_start")[0]["time_ms"] + round(60_000 * taken))
            failed = draw.randrange(14)
            logs[failed].change("eval_accuracy", value=9).annotate("run_stop", status="aborted")
            minutes[failed] = float("inf")
            self.write_runs(f"jobs{trial}/{{}}.out", logs)
            first = sorted(range(5), key=lambda at, minutes=minutes: sum(sorted(minutes[at : at + 10])[1:-1]))[2]
            assembly = self.judge(f"assemble --out Org{trial} jobs{trial}")
            self.assertEqual(self.sources(assembly), [f"jobs{trial}/{index}.out" for index in range(first, first + 10)])
            self.assertEqual(list(self.reasons(assembly).values()), ["outside-window"] * 4)

    def test_it_runs_again_as_jobs_end_and_overwrites_nothing(self):
        self.write_jobs(range(2, 8))
        self.assertEqual(self.run_program("assemble --out Org .").status, 1)
        system = self.root / "Org/systems/box.json"
        system.write_text(system.read_text().replace('"cooling": ""', '"cooling": "air"'))
        before = self.contents("Org")
        self.write_jobs(range(10))
        assembly = self.judge("assemble --out Org .")
        self.assertEqual((assembly["verdict"], sum(log["copied"] for log in assembly["logs"])), ("pass", 4))
        complete = self.contents("Org")
        self.assertEqual(complete, complete | before)
        self.assertEqual((self.run_program(ASSEMBLE).status, self.contents("Org")), (0, complete))
        self.write_jobs(range(14))
        answer = self.run_program(ASSEMBLE)
        self.assertEqual((answer.status, self.contents("Org")), (1, complete))
        self.assertIn("the rules no longer take result_6.txt, result_7.txt", answer.out)

    def test_systems_stay_apart_and_a_logs_name_for_one_stays_inside(self):
        self.write_jobs(range(10))
        self.write("jobs/other.out", job(llama(11, submission_platform="../../big box")))
        self.write("jobs/unnamed.out", job(llama(12, submission_platform="2xSUBMISSION_PLATFORM_PLACEHOLDER")))
        self.run_program(ASSEMBLE)
        self.assertEqual(sorted(os.listdir(self.root / "Org/results")), ["2x8xX1", "big_box", "box"])
        self.assertEqual(sorted(os.listdir(self.root)), ["Org", "jobs"])

    def test_a_given_description_is_copied_with_power_logs_factor_and_private_id(self):
        self.write_submission()
        (self.root / "Org").rename(self.root / "old")
        self.write_runs(
            "jobs/{}.out", [llama(i, range(INTERVAL, (15 + i % 2) * INTERVAL, INTERVAL)) for i in range(10)]
        )
        self.write_runs("jobs/power/{}/node_0.txt", [f"meter {index}\n" for index in range(10)])
        self.run_program(ASSEMBLE + " --system-json old/systems/box.json --write-scaling --generate_private_ids")
        files = self.contents("Org")
        self.assertEqual(files["Org/systems/box.json"], (self.root / "old/systems/box.json").read_bytes())
        self.assertEqual(files[RESULT + "/power/result_7/node_0.txt"], b"meter 7\n")
        factor = json.loads(files[RESULT + "/scaling.json"])["scaling_factor"]
        self.assertTrue(1 < factor == self.judge("score " + RESULT)["scaling"])
        # As the official summarizer names this system.
        self.assertEqual(
            json.loads(files["Org/results/box/privateid.json"]), {"private_id": "foxtrot-skylark-harry-texas"}
        )

    def test_the_system_line_is_found_wherever_it_stands(self):
        line = ':::SYSJSON {"system_name": "found"}'
        piece = 128 * 1024
        draw = random.Random(2)
        leads = ["x" * (piece - draw.randrange(len(line) + 2)) for _ in range(12)]
        leads += ["\ufeff", " 0: ", ":::SYSJSON {broken\n", ":::SYSJSON " + "[" * (2 << 20) + "\n"]
        for index, lead in enumerate(leads):
            self.write(f"jobs/{index}.out", lead + line + draw.choice(["\n", "\r\n"]) + llama(index).text())
        self.run_program(ASSEMBLE)
        self.assertEqual(os.listdir(self.root / "Org/results"), ["found"])

    def test_runs_with_other_hyperparameters_or_hardware_are_another_experiment(self):
        rate = {"opt_base_learning_rate": 4e-4, "opt_end_learning_rate": 4e-5}
        others = {
            "submission_org": lambda index: job(llama(index, submission_org="Partner")),
            "opt_base_learning_rate": lambda index: job(llama(index, **rate)),
            "accelerator_model_name": lambda index: job(llama(index)).replace(b'"X1"', b'"X2"'),
        }
        for key, other in others.items():
            self.write_runs(key + "/{}.out", [other(i) if i % 3 == 0 else job(llama(i)) for i in range(15)])
            assembly = self.judge(f"assemble --out {key}.up/Org {key}")
            self.assertEqual(self.sources(assembly), [f"{key}/{index}.out" for index in range(15) if index % 3])
            self.assertEqual(list(self.reasons(assembly).values()), ["other-settings"] * 5)
            self.assertIn(f"its {key} is", assembly["left_out"][0]["cause"])

    def test_a_later_experiment_does_not_fill_up_an_earlier_ones_result(self):
        self.write_jobs(range(3))
        self.run_program(ASSEMBLE)
        before = self.contents("Org")
        self.write_runs("later/{}.out", [job(llama(index, global_batch_size=64)) for index in range(3, 13)])
        self.assertEqual(set(self.reasons(self.judge(ASSEMBLE + " later")).values()), {"other-settings"})
        self.assertEqual(self.contents("Org"), before)

    def test_two_machines_are_refused_and_shown(self):
        for folder, runs, place in (("places", 10, "/old/train.py"), ("speeds", 20, "/workspace/train.py")):
            self.write_runs(folder + "/{}.out", [paced(i, 1.1, place) if i % 2 else paced(i, 1) for i in range(runs)])
            answer = self.run_program("assemble --out Org " + folder)
            self.assertEqual((answer.status, (self.root / "Org").exists()), (2, False))
            slower, faster = answer.err.split("The faster")
            self.assert_has(slower, "two machines", f"{runs // 2} runs", place, folder + "/1.out")
            self.assert_has(faster, folder + "/0.out", "--system", "--one-system")
        self.assertEqual(len(self.judge("assemble --out Org places --one-system")["logs"]), 10)

    def test_one_machine_may_vary_in_speed_or_in_the_place_of_its_code(self):
        for folder, logs in {
            "speed": [paced(index, 1.18 if index < 4 else 1) for index in range(10)],
            "place": [paced(index, 1 + index / 1000, f"/job{index}/train.py") for index in range(10)],
        }.items():
            self.write_runs(folder + "/{}.out", logs)
            self.assertEqual(len(self.judge(f"assemble --out {folder}.up/Org {folder}")["logs"]), 10)

    def test_a_run_that_may_go_on_is_left_for_later_and_one_that_died_counts(self):
        self.write_jobs(range(10))
        self.write("jobs/slurm-896.out", job(llama(4), -5))
        self.write("jobs/early.out", job(llama(30), 10))
        unfinished = dict.fromkeys(("jobs/slurm-896.out", "jobs/early.out"), "unfinished")
        self.assertEqual(self.reasons(self.judge(ASSEMBLE)), unfinished)
        self.age("jobs")
        assembly = self.judge(ASSEMBLE)
        self.assertEqual((assembly["verdict"], list(self.reasons(assembly))), ("pass", ["jobs/early.out"]))
        self.assertEqual(assembly["audit"]["results"][0]["runs"][9]["fate"], "not-compliant")

    def test_runs_that_diverged_are_not_passed_over(self):
        diverged = [llama(index).change("eval_accuracy", value=float("nan")).text(-1) for index in range(15)]
        self.write_runs("jobs/{}.out", [llama(index) if index % 3 else diverged[index] for index in range(15)])
        assembly = self.judge(ASSEMBLE)
        self.assertEqual((assembly["verdict"], len(assembly["logs"])), ("fail", 10))
        self.assertIn("too-many-failed-runs", [each["rule"] for each in assembly["audit"]["findings"]])

    def test_a_resumed_run_is_not_taken(self):
        self.write_jobs(range(9))
        self.write("jobs/resumed.out", job(llama(9, init_checkpoint_step=2000)))
        assembly = self.judge(ASSEMBLE)
        self.assertEqual((assembly["verdict"], self.reasons(assembly)), ("fail", {"jobs/resumed.out": "resumed"}))

    def test_of_the_copies_of_a_run_the_whole_one_is_taken(self):
        self.write_jobs(range(10))
        for name in "az":
            self.write_runs(f"jobs/{name}_records_{{}}.log")
            self.write_runs(f"jobs/{name}_cut_{{}}.log", [b"." * 50_000 + job(llama(i), -3) for i in range(10)])
        self.assertEqual(set(self.reasons(self.judge(ASSEMBLE)).values()), {"duplicate"})
        self.assertEqual(self.contents("Org/results"), {f"{RESULT}/result_{i}.txt": job(llama(i)) for i in range(10)})

    def test_a_placed_copy_that_lacks_records_is_named(self):
        self.write_jobs(range(10))
        self.write(f"{RESULT}/result_0.txt", job(llama(0), -3))
        findings = self.judge(ASSEMBLE)["audit"]["findings"]
        named = [each["file"] for each in findings if each["rule"] == "run-mismatch"]
        self.assertEqual(named, [f"{RESULT}/result_0.txt"])

    def test_an_output_with_several_runs_is_cut_and_loses_no_line(self):
        trials = [f"Beginning trial {i + 1} of 10\n".encode() + job(llama(i)) + b"saving\r\xff\n" for i in range(10)]
        for folder, pack in (("plain", bytes), ("packed", gzip.compress)):
            self.write(folder + "/slurm-1.out", pack(b"".join(trials)))
            assembly = self.judge(f"assemble --out {folder}.up/Org {folder}")
            self.assertEqual(self.sources(assembly), [f"{folder}/slurm-1.out#{i + 1}" for i in range(10)])
            self.assertEqual([(self.root / log["path"]).read_bytes() for log in assembly["logs"]], trials)

    def test_whatever_lies_between_the_runs_of_an_output_is_kept(self):
        draw = random.Random(5)
        pieces = ["\n", "\r", "\r\n", "step 12 of the loop", "x" * 70_000, " 0: "]
        for trial in range(8):
            lines = [line for index in range(10) for line in llama(index).text().splitlines(keepends=True)]
            output = "".join(line + "".join(draw.choices(pieces, [90, 90, 90, 90, 1, 90], k=2)) for line in lines)
            self.write(f"{trial}/slurm-1.out", output)
            assembly = self.judge(f"assemble --out {trial}.up/Org {trial}")
            (result,) = assembly["audit"]["results"]
            self.assertEqual((result["verdict"], result["score"]), ("pass", 16.125))
            cut = b"".join((self.root / log["path"]).read_bytes() for log in assembly["logs"])
            self.assertTrue(cut == output.encode(), trial)

    def test_power_logs_that_come_later_go_to_their_own_runs(self):
        self.write_jobs(range(10))
        self.run_program(ASSEMBLE)
        for index in range(10):
            self.write(f"jobs/power/slurm-{900 - index}/node_0.txt", meter(llama(index if index != 2 else 40)))
        self.assertEqual(self.reasons(self.judge(ASSEMBLE))["jobs/power/slurm-898/node_0.txt"], "other-settings")
        copies = {f"{RESULT}/power/result_{i}/node_0.txt": meter(llama(i)).encode() for i in range(10) if i != 2}
        self.assertEqual(self.contents(RESULT + "/power"), copies)

    def test_a_new_run_does_not_inherit_the_power_logs_of_one_that_was_removed(self):
        self.write_runs("jobs/{}.out")
        self.write_runs("jobs/power/{}/node_0.txt", [meter(llama(index)) for index in range(10)])
        self.run_program(ASSEMBLE)
        for path in (RESULT + "/result_3.txt", "jobs/3.out"):
            (self.root / path).unlink()
        self.write("jobs/10.out", llama(10))
        assembly = self.judge(ASSEMBLE)
        self.assertEqual((assembly["verdict"], assembly["logs"][-1]["path"]), ("fail", RESULT + "/result_10.txt"))
        messages = [each["message"] for each in assembly["audit"]["findings"]]
        self.assertIn("these power logs have no result_3.txt", messages)

    def test_it_goes_on_after_a_write_has_failed(self):
        self.write_runs("jobs/{}.out", [b"\n" * (100_000 if i == 6 else 0) + job(llama(i)) for i in range(10)])
        self.write_runs("jobs/power/{}/node_0.txt", ["\n" * 50_000 * (i == 3) + meter(llama(i)) for i in range(10)])
        self.run_program(ASSEMBLE)
        whole = self.contents("Org")
        shutil.rmtree(self.root / "Org")
        for kilobytes in (1, 40, 80):
            answer = self.run_program(ASSEMBLE, before=f"ulimit -f {kilobytes}")
            self.assertEqual(answer.status, 2)
            self.assertIn("File too large", answer.err)
            self.assertLess(self.contents("Org").items(), whole.items())
        self.assertEqual((self.run_program(ASSEMBLE).status, self.contents("Org")), (0, whole))

    def test_bad_input_is_named_and_nothing_is_written(self):
        self.write_jobs(range(2))
        self.write("crashed.out", job(llama(), -1))
        self.write("bad.json", '{\n"a": 1,}')
        for arguments, cause in {
            "crashed.out": "crashed.out: it has no run_stop",
            "nowhere": "nowhere: there is no such",
            "jobs --system ../up": "a system cannot be called",
            "jobs --system-json bad.json": "bad.json:2: ",
        }.items():
            answer = self.run_program("assemble --out Org " + arguments)
            self.assertEqual((answer.status, (self.root / "Org").exists()), (2, False))
            self.assertIn(cause, answer.err)


if __name__ == "__main__":
    unittest.main()
