#!/usr/bin/env python3
"""check, show, rules and the live check on made-up LoadGen logs."""

import gzip
import json
import lzma
import subprocess
import unittest
from typing import Any

from made_up_inference import SEEDS, detail_log, organisation, record, result, text
from support import PROGRAM, ProgramTest

LOG = "mlperf_log_detail.txt"
AUDIT_CONFIG = record("warning_generic_message", "Found Audit Config file (audit.config).", is_warning=True)


def server(**changes: Any) -> list[str]:
    return detail_log("resnet", "Server", **changes)


def start_of(log: list[str]) -> list[str]:
    return log[: next(i for i, line in enumerate(log) if "power_begin" in line)]


class CheckTest(ProgramTest):
    def check(self, log: list[str], *flags: str) -> Any:
        self.write({LOG: log})
        return self.ask("check", LOG, *flags)

    def test_tags_lists_the_keys_that_a_log_needs(self) -> None:
        listing = self.mlcomply("tags", "--usage", "inference").stdout
        self.assertEqual(self.mlcomply("tags", "llama2-70b-99").stdout, listing)
        types = dict(row.split() for row in listing.splitlines()[1:])
        self.assertEqual(types["effective_qsl_rng_seed"], "integer")
        self.assert_finds(self.check([line for line in server() if json.loads(line[8:])["key"] in types]))
        self.assertEqual(self.mlcomply("tags", "no-such-model", "--usage", "inference").returncode, 2)

    def test_a_log_tells_its_suite_round_and_model(self) -> None:
        self.write({"any.log": server(), f"logs/a/{LOG}": server()})
        (self.root / "packed.gz").write_bytes(gzip.compress(text(server()).encode()))
        for path in ("any.log", "logs", "logs/a", "packed.gz"):
            answer = self.ask("check", path)
            self.assert_finds(answer)
            facts = [answer[name] for name in ("usage", "ruleset", "benchmark", "scenario", "value", "unit")]
            self.assertEqual(facts, ["inference", "6.1.0", "resnet", "Server", 1000.5, "Queries/s"])
        unseeded = server(**dict.fromkeys(SEEDS, 0), test_datetime="2026-02-01T00:00:00Z")
        self.assertEqual(self.check(unseeded)["ruleset"], "6.0.0")

    def test_a_folder_has_nothing_passed_over_in_silence(self) -> None:
        self.write({f"logs/a/{LOG}": server(), f"elsewhere/{LOG}": server(effective_min_duration_ms=1)})
        self.write(result("logs/try", "whisper", "Offline"))
        (self.root / "logs/b").symlink_to("../elsewhere")
        self.assertIn("3 logs: 2 passed, 1 failed", self.mlcomply("check", "logs").stdout)
        self.write({"logs/slurm-1.out": [':::MLLOG {"time_ms": 1, "key": "run_start", "value": 0, "metadata": {}}']})
        done = self.mlcomply("check", "logs")
        self.assertEqual(done.returncode, 2)
        self.assertIn("slurm-1.out: it is not LoadGen's", done.stderr)

    def test_a_folders_logs_are_found_under_any_name_or_named(self) -> None:
        self.write({"logs/run.log": server(effective_min_duration_ms=1)})
        self.assertIn("error[short-run]", self.mlcomply("check", "logs").stdout)
        self.write({"logs/run.log": server()})
        self.assertEqual(self.mlcomply("check", "logs").returncode, 0)
        packed = self.root / f"logs/{LOG}.xz"
        packed.write_bytes(lzma.compress(text(server()).encode()))
        done = self.mlcomply("check", "logs")
        self.assertNotEqual(done.returncode, 0)
        self.assertIn(packed.name, done.stdout + done.stderr)
        packed.unlink()
        (self.root / "logs" / LOG).symlink_to("gone")
        self.assertEqual(self.mlcomply("check", "logs").returncode, 2)

    def test_what_stands_beside_a_submissions_results_is_not_passed_over(self) -> None:
        self.write(organisation() | result("closed/Org/results/box/whisper/Offline", "whisper", "Offline"))
        self.assertEqual(self.mlcomply("check", ".").returncode, 0)
        self.write({LOG: server(effective_min_duration_ms=1), **result("Open/try", "whisper", "Offline")})
        done = self.mlcomply("check", ".")
        self.assertEqual(done.returncode, 1)
        self.assertIn("Open/try", done.stdout)
        (self.root / "closed/B").symlink_to("gone")
        self.assertIn("advice[broken-link]", self.mlcomply("audit", ".").stdout)

    def test_each_fault_gets_its_finding(self) -> None:
        seed = SEEDS["effective_schedule_rng_seed"]
        cases: list[tuple[str, dict[str, object]]] = [
            ("error[wrong-seed]", {"effective_schedule_rng_seed": seed + 1}),
            ("error[wrong-seed]", {"effective_schedule_rng_seed": float(seed)}),
            ("error[sample-count]", {"effective_performance_sample_count": 1023}),
            ("error[latency-limit]", {"effective_target_latency_ns": 15_000_001}),
            ("error[wrong-type]", {"effective_min_duration_ms": "600000"}),
            ("error[wrong-scenario]", {"effective_scenario": "server"}),
            ("advice[invalid-run]", {"result_min_duration_met": False}),
            ("advice[unusual-setting]", {"effective_target_latency_percentile": 0.9}),
            ("advice[not-checked]", {"qsl_reported_total_count": 7}),
            # With no slow query, 459 prove the 99th percentile.
            ("advice[early-stopping]", {"result_query_count": 458, "result_overlatency_query_count": 0}),
        ]
        for expected, changes in cases:
            with self.subTest(changes):
                self.assert_finds(self.check(server(**changes)), expected)
        self.assert_finds(self.check(server(result_query_count=459, result_overlatency_query_count=0)))
        self.assert_finds(self.check([*server(), record("error_runtime", "x", True)]), "advice[loadgen-error]")
        unequal = detail_log("whisper", "Offline", effective_sample_concatenate_permutation=False)
        self.assert_finds(self.check(unequal), "advice[unusual-setting]")

    def test_the_first_of_a_repeated_key_counts_and_has_its_line(self) -> None:
        short = record("effective_min_duration_ms", 1)
        self.assert_finds(self.check([*server(), short]))
        (finding,) = self.check([server()[0], "other output", short, *server()])["findings"]
        self.assertEqual((finding["line"], finding["found"]), (3, "1"))

    def test_line_ends_do_not_matter_and_other_damage_is_named(self) -> None:
        for end in ("\r\n", "\r", "\n\n"):
            (self.root / LOG).write_bytes(end.join(server()).encode())
            self.assert_finds(self.ask("check", LOG))
        for cause, log in {
            "byte order mark": ["\ufeff" + line for line in server()],
            "does not begin with": ["0: " + line for line in server()],
            "cut off": [*server(), server()[1][:-1]],
            "not UTF-8": [*server(), "\udcff"],
        }.items():
            answer = self.check(log)
            self.assert_finds(answer, "error[malformed-record]")
            self.assertIn(cause, answer["findings"][0]["message"])

    def test_a_list_of_samples_may_have_megabytes(self) -> None:
        samples = record("loaded_qsl_set", list(range(800_000)))
        for line in (samples, samples.replace(", ", ",", 800_000).replace(',"value"', ', "value"')):
            self.assert_finds(self.check([*server(), line]))

    def test_a_wrong_option_is_refused(self) -> None:
        self.write({LOG: server()})
        for flag in ("--model", "--scenario", "--division", "--compliance-test", "--ruleset"):
            done = self.mlcomply("check", LOG, flag, "other")
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, "choose one of|not in {closed,open,network}")

    def test_show(self) -> None:
        self.write({LOG: server()})
        shown = json.loads(self.mlcomply("show", LOG, "--format", "json").stdout)
        self.assertEqual(shown["settings"]["schedule_rng_seed"], SEEDS["effective_schedule_rng_seed"])
        self.assertEqual((shown["seconds"]["run"], shown["outcome"]["validity"]), (600, "VALID"))
        self.assertIn("15000000 (15 ms)", self.mlcomply("show", ".").stdout)

    def test_rules(self) -> None:
        self.assertIn("450 ms in Interactive", self.mlcomply("rules", "llama2-70b-99.9").stdout)
        self.assertTrue(self.mlcomply("rules", "mixtral-8x7b").stdout.startswith("inference 6.0.0, mixtral"))
        for ruleset, listed in (("5.1", False), ("6.0", True)):
            shown = self.mlcomply("rules", "--usage", "inference", "--ruleset", ruleset).stdout
            self.assertEqual("gpt-oss-120b" in shown, listed)


class LiveTest(ProgramTest):
    def test_follow_rejects_settings_before_the_outcome(self) -> None:
        lax = detail_log("llama2-70b-99.9", "Server", requested_server_ttft_latency=2 * 10**9)
        cases = [
            ("error[short-run]", start_of(server(effective_min_duration_ms=1000)), []),
            ("error[wrong-seed]", start_of(server(effective_qsl_rng_seed=2465351861681999779)), []),
            ("error[audit-config]", [*start_of(server()), AUDIT_CONFIG], []),
            ("error[latency-limit]", [lax[-1], *start_of(lax)], ["--scenario", "Interactive"]),
        ]
        for expected, log, flags in cases:
            self.write({LOG: log})
            answer = self.ask("check", "--follow", LOG, *flags)
            self.assert_finds(answer, expected)
            self.assertTrue(answer["partial"])

    def test_follow_waits_for_the_file_and_for_the_end(self) -> None:
        command = [str(PROGRAM), "check", "--follow", LOG, "--compliance-test", "TEST01"]
        with subprocess.Popen(command, cwd=self.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as job:
            assert job.stderr is not None
            self.assertIn("waiting for the file", job.stderr.readline())
            schedule = [record("generated_samples_per_query", 1), record("generated_query_duration", 600 * 10**9)]
            log = [server()[0], AUDIT_CONFIG, *schedule, *server(effective_accuracy_log_sampling_target=4096)[1:]]
            self.write({LOG: start_of(log)})
            self.assertIn("should take 10", job.stderr.readline())
            with (self.root / LOG).open("a") as file:
                file.write(text(log[len(start_of(log)) :]))
            self.assertTrue(job.communicate(timeout=30)[0].startswith("PASS"))

    def test_run_finds_a_log_that_the_job_has_open(self) -> None:
        self.write({"start": start_of(server(effective_min_duration_ms=1000)), "whole": server(), f"out/{LOG}": []})
        run = ["run", "--usage", "inference", "--live-check", "abort"]
        done = self.mlcomply(*run, "--", "sh", "-c", f"exec 3> out/{LOG}; cat start >&3; sleep 50; touch ended")
        self.assertEqual(done.returncode, 1)
        self.assertIn("stopped the job by the rules of inference 6.1.0: effective_min_duration_ms", done.stderr)
        self.assertFalse((self.root / "ended").exists())
        done = self.mlcomply(*run, "--loadgen-log", f"out/{LOG}", "--", "true")
        self.assertEqual(done.returncode, 2)
        self.assertIn("nothing was checked", done.stderr)
        done = self.mlcomply(*run, "--loadgen-log", f"out/{LOG}", "--", "cp", "whole", f"out/{LOG}")
        self.assertEqual(done.returncode, 0)
        self.assertIn("PASS", done.stderr)


if __name__ == "__main__":
    unittest.main()
