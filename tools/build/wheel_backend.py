"""Builds the wheel with Bazel, for pip. The package binds through ctypes, so one wheel fits every Python."""

import base64
import hashlib
import platform
import re
import subprocess
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
VERSION = re.findall(r'kVersion = "(.*)"', (ROOT / "logger/version.h").read_text())[0]
STEM = f"{PROJECT['name']}-{VERSION}"
TAG = f"py3-none-linux_{platform.machine()}"


def _metadata() -> dict[str, str]:
    fields = {
        "Metadata-Version": "2.4",
        "Name": PROJECT["name"],
        "Version": VERSION,
        "Summary": PROJECT["description"],
        "Requires-Python": PROJECT["requires-python"],
        "License-Expression": PROJECT["license"],
    }
    return {
        "METADATA": "".join(f"{name}: {value}\n" for name, value in fields.items()),
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: mlcomply\nRoot-Is-Purelib: false\nTag: {TAG}\n",
        "entry_points.txt": "[console_scripts]\n"
        + "".join(f"{name} = {call}\n" for name, call in PROJECT["scripts"].items()),
    }


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    folder = Path(metadata_directory, f"{STEM}.dist-info")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in _metadata().items():
        (folder / name).write_text(text)
    return folder.name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    name = f"{STEM}-{TAG}.whl"
    with (
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(Path(wheel_directory, name), "w", zipfile.ZIP_DEFLATED) as wheel,
    ):
        subprocess.run([ROOT / "tools/install", "--python", scratch], check=True)
        record = f"{prepare_metadata_for_build_wheel(scratch)}/RECORD"
        lines = [f"{record},,\n"]
        for path in sorted(each for each in Path(scratch).rglob("*") if each.is_file()):
            digest = base64.urlsafe_b64encode(hashlib.sha256(path.read_bytes()).digest()).decode().rstrip("=")
            lines.append(f"{path.relative_to(scratch)},sha256={digest},{path.stat().st_size}\n")
            wheel.write(path, path.relative_to(scratch))
        wheel.writestr(record, "".join(lines))
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"{STEM}.tar.gz"
    archive = ["git", "archive", f"--prefix={STEM}/", f"--add-virtual-file={STEM}/PKG-INFO:{_metadata()['METADATA']}"]
    subprocess.run([*archive, "-o", Path(sdist_directory, name).resolve(), "HEAD"], cwd=ROOT, check=True)
    return name
