"""Runs of each compliance test, as they should be and spoilt in several ways."""

import struct
from dataclasses import dataclass, field
from typing import Any

from made_up_inference import Files, raw_run


def tokens(*values: int, form: str = "i") -> bytes:
    return struct.pack(f"<{len(values)}{form}", *values)


def answer(*values: int, form: str = "i", **changes: object) -> dict[str, Any]:
    whole = {
        "data": tokens(*values, form=form),
        "token_data": tokens(*values[:1], form=form),
        "token_count": len(values),
    }
    return {name: value for name, value in (whole | changes).items() if value is not None}


def predictions(query: int, first: float, *rest: float) -> dict[str, bytes]:
    return {"data": struct.pack(f"<{4 + len(rest)}f", 0, query, first, 0.2, *rest)}


@dataclass
class Case:
    test: str
    passes: bool
    entries: list[dict[str, Any]] = field(default_factory=list)
    scenario: str = "Server"
    changes: dict[str, Any] = field(default_factory=dict)
    score: float = 0
    advised: bool = False
    dtype: str = "int32"

    @property
    def model(self) -> str:
        others = {"TEST06": "llama2-70b-99.9", "TEST07": "gpt-oss-120b", "TEST08": "dlrm-v3", "TEST09": "gpt-oss-120b"}
        return others.get(self.test, "resnet")

    def files(self) -> Files:
        """They are in raw/performance, raw/accuracy and raw/test."""
        whole = [predictions(i, 0.9, 1, 0, 1, 1, 2) for i in range(3)] if self.test == "TEST08" else [*SAME, SAME[0]]
        return {
            **raw_run("raw/performance", self.model, self.scenario, "performance"),
            **raw_run("raw/accuracy", self.model, self.scenario, "accuracy", *whole),
            **raw_run("raw/test", self.model, self.scenario, self.test, *self.entries, **self.changes),
            "raw/test/accuracy.txt": [str({"exact_match": self.score})],
        }


SAME = [{"qsl_idx": i, "data": bytes([i, 7])} for i in range(3)]
RATE = "result_completed_samples_per_sec"
CASES = {
    "equal responses": Case("TEST01", True, SAME),
    "another first byte": Case("TEST01", False, [{"data": b"\x09\x07"}]),
    "another later byte": Case("TEST01", True, [{"data": b"\x00\x08"}], advised=True),
    "an empty response": Case("TEST01", False, [{"data": b""}]),
    "no response": Case("TEST01", False),
    "only unknown samples": Case("TEST01", False, [{"qsl_idx": 9, "data": b"\x00"}]),
    "an unknown sample twice": Case("TEST01", True, 2 * [{"qsl_idx": 9, "data": b"\x00"}], advised=True),
    "9% slower": Case("TEST01", True, SAME, changes={RATE: 910}),
    "11% slower": Case("TEST01", False, SAME, changes={RATE: 890}),
    "another target latency": Case("TEST01", False, SAME, changes={"effective_target_latency_ns": 14_000_000}),
    "an INVALID run": Case("TEST01", False, SAME, changes={"result_validity": "INVALID"}),
    "a cache that does nothing": Case("TEST04", True, changes={RATE: 500}),
    "a cache that gives 11%": Case("TEST04", False, changes={RATE: 1111}),
    "a stream that gains 15%": Case(
        "TEST04", True, [], "SingleStream", {"early_stopping_latency_ss": 1_740_000}, 0, True
    ),
    "a stream that gains 25%": Case("TEST04", False, [], "SingleStream", {"early_stopping_latency_ss": 1_600_000}),
    "whole answers": Case("TEST06", True, [answer(5, 6, 2), answer(2, 2)]),
    "tokens of 64 bits": Case("TEST06", True, [answer(5, 6, 2, form="q")], dtype="int64"),
    "a doubled count": Case("TEST06", False, [answer(5, 6, token_count=4)]),
    "two EOS tokens": Case("TEST06", False, [answer(5, 2, 2)]),
    "another first token": Case("TEST06", False, [answer(5, 6, token_data=tokens(4))]),
    "no first token": Case("TEST06", False, [answer(5, 6, token_data=None)]),
    "no first token in Offline": Case("TEST06", True, [answer(5, 6, token_data=None)], "Offline"),
    "a wrong count": Case("TEST06", False, [answer(5, 6), answer(5, 6, token_count=3)]),
    "no answer": Case("TEST06", True, advised=True),
    "a score at the threshold": Case("TEST07", True, SAME, score=60.698),
    "a score below it": Case("TEST07", False, SAME, score=60.69),
    "near predictions": Case("TEST08", True, [predictions(1, 0.90001)]),
    "far predictions": Case("TEST08", False, [predictions(1, 0.89)]),
    "an unknown query": Case("TEST08", False, [predictions(1, 0.9), predictions(7, 0.9)]),
    "no prediction": Case("TEST08", False),
    "usual lengths": Case("TEST09", True, [answer(*range(1151)), answer(*range(1150))]),
    "short answers": Case("TEST09", False, [answer(*range(1150))]),
    "long answers": Case("TEST09", False, [answer(*range(1407))]),
}
