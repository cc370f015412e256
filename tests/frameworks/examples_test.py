"""The examples of docs/frameworks.md, as it runs them."""

from pathlib import Path

import pytest
from logs import Log, python

EXAMPLES = Path(__file__).parents[2] / "examples"


def passing_log(run, folder, rules):
    assert run.returncode == 0, run.stderr
    log = Log(folder / "run.log")
    assert log.errors(rules=EXAMPLES / rules) == set()
    assert log.metadata("run_stop", "status") == ["success"]
    assert log.keys[-2:] == ["eval_accuracy", "run_stop"]
    return log


@pytest.mark.parametrize("ranks", [1, 2])
def test_the_trainer_fine_tunes_a_real_model(tmp_path, ranks):
    run = python(tmp_path, EXAMPLES / "trainer_lora.py", "--seed=1234", under="torchrun" if ranks > 1 else "python")
    log = passing_log(run, tmp_path, "python_docs.yaml")
    *earlier, last = log["eval_accuracy"]
    assert last <= 3.9 < min(earlier)
    assert (log["seed"], log["global_batch_size"], log["micro_batch_size"]) == ([1234], [4 * ranks], [2])
    assert log.metadata("eval_accuracy", "samples_count")[:2] == [20 * ranks, 40 * ranks]
    assert all(3 < loss < 7 for loss in log["train_loss"]) and log["train_loss"]


@pytest.mark.parametrize("ranks", [1, 2])
def test_lightning_trains_on_real_data(tmp_path, ranks):
    run = python(tmp_path, EXAMPLES / "lightning_mlp.py", "--seed=1234", f"--devices={ranks}")
    log = passing_log(run, tmp_path, "fashion_mlp.yaml")
    *earlier, last = log["eval_accuracy"]
    assert last >= 0.8 > max(earlier)
    assert (log["seed"], log["global_batch_size"]) == ([1234], [128 * ranks])
    assert log.metadata("eval_accuracy", "samples_count")[0] == 50 * 128 * ranks
    assert (log["opt_learning_rate_warmup_steps"], log["opt_learning_rate_decay_steps"]) == ([20], [980])
