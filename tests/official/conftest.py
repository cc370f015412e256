"""What the comparisons with the official tools share. `tools/test official` runs them."""

import functools
import logging
import os
import pathlib

import pytest
import yaml


@pytest.fixture(scope="session")
def published():
    """The folder of unpacked published logs."""
    folder = os.environ.get("MLCOMPLY_PUBLISHED_LOGS")
    if not folder:
        pytest.skip("MLCOMPLY_PUBLISHED_LOGS names no folder of published logs")
    return pathlib.Path(folder)


@pytest.fixture(scope="session", autouse=True)
def quick_official_tools():
    """The official checker spends most of its time parsing the same rule files again."""
    load = yaml.load
    cached = functools.cache(lambda text, loader: load(text, Loader=loader))
    logging.disable()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(yaml, "load", lambda file, Loader: cached(file.read(), Loader))  # noqa: N803
        yield
