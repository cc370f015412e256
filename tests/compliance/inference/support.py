"""Runs mlcomply in a folder of its own."""

import json
import pathlib
import subprocess
import tempfile
import unittest
from typing import Any

from made_up_inference import Files, text

PROGRAM = pathlib.Path("compliance/mlcomply").absolute()


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        self.root = self.fresh_folder()

    def fresh_folder(self) -> pathlib.Path:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return pathlib.Path(folder.name)

    def write(self, files: Files) -> None:
        for path, lines in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_text(text(lines), errors="surrogateescape")

    def mlcomply(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([PROGRAM, *arguments], cwd=self.root, capture_output=True, text=True, timeout=60)

    def ask(self, *arguments: str) -> Any:
        done = self.mlcomply(*arguments, "--format", "json")
        self.assertIn(done.returncode, (0, 1), done.stderr)
        answer = json.loads(done.stdout)
        self.assertEqual(done.returncode, int(answer["verdict"] == "fail"))
        return answer

    def assert_finds(self, answer: Any, *expected: str) -> None:
        """Each is spelt "error[short-run]". Only errors fail."""
        found = {f"{each['severity']}[{each['rule']}]" for each in answer["findings"]}
        self.assertEqual(found, set(expected), answer["findings"])
        self.assertEqual(answer["verdict"] == "fail", any(each.startswith("error") for each in expected))
        self.assertTrue(all(each["help"] and each["file"] for each in answer["findings"]))
