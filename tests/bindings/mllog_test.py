"""The drop-in against the official logger, each in a process of its own."""

import json
import logging
import re
import subprocess
import sys

import mlcomply
import mlperf_logging.mllog.constants as official_constants
import pytest
from mlcomply import mllog
from mlcomply.mllog import constants

PRELUDE = """
import collections, enum, logging, os, random, sys
import numpy as np
from {} import mllog
log = mllog.get_mllogger()
"""

SCRIPTS = {
    "values": """
for value in [None, True, 1, 2**80, 0.1, 1e22, float("nan"), -float("inf"), "é\\ud83d\\n:::MLLOG %s", (1, [2]),
              {1: 2, None: 3}, np.float32(0.1), np.int8(3), np.longdouble(2), np.eye(2),
              enum.IntEnum("E", "a").a, collections.OrderedDict(b=1)]:
    log.event("any key", value, {"m": value})
draw = random.Random(1)
for _ in range(500):
    log.event(chr(draw.randrange(0x110000)), draw.random() * 10.0 ** draw.randrange(-300, 300))
""",
    "arguments": """
log.start("a", namespace="gpu0", time_ms=5, clear_line=True)
log.end(key="a", value=1, metadata={"lineno": 7, "z": 1})
log.event("a", metadata=[1])
def helper(): log.event("a", stack_offset=2)
helper()
mllog.config(default_namespace="n", default_stack_offset=2, default_clear_line=True, root_dir=os.getcwd())
(lambda: log.event("a"))()
for bad in ({"filename": 1}, {"logger": "x"}, {"logger": log.logger}, {"default_clear_line": 1}):
    try: mllog.config(**bad)
    except ValueError: print("refused")
""",
    "files": """
open("out", "w").write("earlier\\n")
mllog.config(filename="out")
log.event("a")
if os.fork() == 0:
    log.event("child")
    os._exit(0)
os.wait()
import atexit
atexit.register(lambda: print(open("out").read()))
atexit.register(lambda: log.event("last"))
""",
    "loggers": """
own = logging.getLogger("own")
mllog.config(logger=own)
log.event("below the level")
logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(name)s %(levelname)s %(message)s")
log.event("through the root")
own.propagate = False
own.addHandler(logging.StreamHandler(sys.stdout))
log.event("plain")
own.handlers[0].addFilter(lambda record: "hidden" not in record.getMessage())
log.event("hidden")
mllog.mllog.MLLogger(default_namespace="second").event("twice")
""",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_same_bytes(name, tmp_path):
    outputs = []
    for package in ("mlcomply", "mlperf_logging"):
        (tmp_path / "script.py").write_text(PRELUDE.format(package) + SCRIPTS[name])
        printed = subprocess.check_output([sys.executable, tmp_path / "script.py"], cwd=tmp_path)
        outputs.append(re.sub(rb"\b\d{13}\b", b"now", printed))
    assert outputs[0] == outputs[1]
    assert outputs[0].count(b":::MLLOG") > 2


def test_the_same_constants():
    def public(module):
        return {name: value for name, value in vars(module).items() if not name.startswith("_")}

    assert public(constants) == public(official_constants)


@pytest.mark.parametrize("packages", [("mlcomply", "mlperf_logging"), ("mlperf_logging", "mlcomply")])
def test_beside_the_official_package_a_record_is_printed_once(packages):
    code = "from {} import mllog as a\nfrom {} import mllog as b\n".format(*packages)
    code += "a.get_mllogger().event('a')\nb.get_mllogger().event('b')"
    assert re.findall(rb'"key": "(.)"', subprocess.check_output([sys.executable, "-c", code])) == [b"a", b"b"]


@pytest.mark.parametrize("method", ["_do_log", "_log_helper"])
def test_a_subclass_can_mute_its_records(method, tmp_path):
    def only_kept(self, *arguments):
        if "kept" in str(arguments):
            getattr(mllog.mllog.MLLogger, method)(self, *arguments)

    logger = logging.Logger("muted")
    logger.addHandler(logging.FileHandler(tmp_path / "own.log"))
    muted = type("Muted", (mllog.mllog.MLLogger,), {method: only_kept})(logger)
    with mlcomply.ScopedLogger("fashion_resnet", file=tmp_path / "guard.log", live_check="off"):
        muted.event("dropped")
        muted.event("kept")
    for name in ("own.log", "guard.log"):
        assert [json.loads(line[9:])["key"] for line in (tmp_path / name).read_text().splitlines()] == ["kept"]
