"""A LoadGen harness around a stand-in that only sleeps, for trying mlcomply. Its answers are made up.

It reads user.conf from the working folder, and LoadGen writes its logs there.
"""

import argparse
import array
import queue
import threading
import time

import mlperf_loadgen as loadgen

# Each model has its name in mlperf.conf, the size of its data set, and how many samples are loaded at once.
MODELS = {"llama3.1-8b": ("llama3_1-8b", 13368, 13368), "resnet": ("resnet50", 50000, 1024)}
OFFLINE_SAMPLES_PER_SECOND = 40
LATENCY_SECONDS = 0.1


def answer_to(model: str, index: int) -> "array.array[int]":
    """It is a class for ResNet, and 128 tokens for the language model."""
    return array.array("i", [index % 1000] if model == "resnet" else range(index + 3, index + 131))


class StandIn:
    """It answers each query after a fixed time, and Offline's samples at a fixed rate. Accuracy runs are not slowed."""

    def __init__(self, model: str, scenario: str, sleeps: bool) -> None:
        self.model, self.scenario, self.sleeps = model, scenario, sleeps
        self.waiting: queue.SimpleQueue[tuple[float, int, int]] = queue.SimpleQueue()
        threading.Thread(target=self.serve, daemon=True).start()

    def issue(self, samples: list[loadgen.QuerySample]) -> None:
        now = time.monotonic()
        for i, sample in enumerate(samples):
            delay = (i + 1) / OFFLINE_SAMPLES_PER_SECOND if self.scenario == "Offline" else LATENCY_SECONDS
            self.waiting.put((now + delay * self.sleeps, sample.id, sample.index))

    def serve(self) -> None:
        while True:
            due, query, index = self.waiting.get()
            time.sleep(max(0, due - time.monotonic()))
            answer = answer_to(self.model, index)
            address, count = answer.buffer_info()
            if self.model != "resnet" and self.scenario != "Offline":
                loadgen.FirstTokenComplete([loadgen.QuerySampleResponse(query, address, answer.itemsize)])
            loadgen.QuerySamplesComplete([loadgen.QuerySampleResponse(query, address, count * answer.itemsize, count)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=MODELS)
    parser.add_argument("run", help="its name in the plan, as in Offline/performance")
    given = parser.parse_args()
    name, samples, loaded = MODELS[given.model]
    scenario, kind = given.run.strip("/").split("/")[-2:]
    settings = loadgen.TestSettings()
    settings.scenario = getattr(loadgen.TestScenario, scenario)
    settings.mode = loadgen.TestMode.AccuracyOnly if kind == "accuracy" else loadgen.TestMode.PerformanceOnly
    settings.FromConfig("user.conf", name, scenario)
    logs = loadgen.LogSettings()
    logs.enable_trace = False
    stand_in = StandIn(given.model, scenario, sleeps=kind != "accuracy")
    system = loadgen.ConstructSUT(stand_in.issue, lambda: None)
    library = loadgen.ConstructQSL(samples, loaded, lambda indices: None, lambda indices: None)
    loadgen.StartTestWithLogSettings(system, library, settings, logs)
    loadgen.DestroyQSL(library)
    loadgen.DestroySUT(system)


if __name__ == "__main__":
    main()
