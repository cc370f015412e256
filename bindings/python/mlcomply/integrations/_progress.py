"""How far a run has come, in the three units that the rules know."""

from __future__ import annotations

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class DataLayout:
    """A batch is here what the framework counts, summed over the ranks. None stands for what is not known."""

    batch_size: int | None
    batches_per_epoch: int | None
    train_samples: int | None

    def progress(self, step: int, batches: int) -> dict[str, float]:
        """The metadata of a record that follows so many optimizer steps and batches."""
        found: dict[str, float] = {}
        if self.batch_size and self.batches_per_epoch:
            # An epoch's last batch may be short.
            full = self.batches_per_epoch * self.batch_size
            epochs, rest = divmod(batches, self.batches_per_epoch)
            found["samples_count"] = epochs * min(full, self.train_samples or full) + rest * self.batch_size
        elif self.batch_size:
            found["samples_count"] = batches * self.batch_size
        if self.train_samples and self.batch_size and not self._epoch_is_whole():
            found["epoch_num"] = found["samples_count"] / self.train_samples
        elif self.batches_per_epoch:
            found["epoch_num"] = batches / self.batches_per_epoch
        return {**found, "step_num": step}

    def after_stream_ended(self, batches: int) -> DataLayout:
        """A stream without a length shows how long its epochs are when the first one ends."""
        return replace(self, batches_per_epoch=self.batches_per_epoch or batches)

    def _epoch_is_whole(self) -> bool:
        """Whether the framework's epoch is the data set, give or take a last batch."""
        if not (self.batches_per_epoch and self.batch_size and self.train_samples):
            return False
        return abs(self.batches_per_epoch * self.batch_size - self.train_samples) < self.batch_size


def length_of(items: object) -> int | None:
    try:
        return len(items)  # type: ignore[arg-type]
    except (TypeError, NotImplementedError):
        return None
