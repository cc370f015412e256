"""How far a run has come, in the three units that the rules know."""

from __future__ import annotations

from dataclasses import dataclass, replace

GUESSED_LAST_BATCH = (
    "the stream has ended, and samples_count takes its last batch for a full one; "
    'give its size as settings={"train_samples": ...}'
)
NO_EVALUATION = "nothing is evaluated, so the run can never reach its target; "


@dataclass(frozen=True)
class DataLayout:
    """A batch is here what the framework counts, summed over the ranks. None stands for what is not known."""

    batch_size: int | None
    batches_per_epoch: int | None
    train_samples: int | None
    drawn_samples: int | None = None  # A sampler may draw more or fewer in an epoch than the data set has.

    def progress(self, step: int, batches: int) -> dict[str, float]:
        """The metadata of a record that follows so many optimizer steps and batches."""
        found: dict[str, float] = {}
        if self.batch_size and self.batches_per_epoch:
            epochs, rest = divmod(batches, self.batches_per_epoch)
            epoch_size = self._epoch_size(self.batches_per_epoch * self.batch_size, self.batch_size)
            found["samples_count"] = epochs * epoch_size + rest * self.batch_size
            per_epoch = self.train_samples if self.train_samples and not self._epoch_is_whole() else epoch_size
            found["epoch_num"] = found["samples_count"] / per_epoch
        elif self.batch_size:
            found["samples_count"] = batches * self.batch_size
            if self.train_samples:
                found["epoch_num"] = found["samples_count"] / self.train_samples
        elif self.batches_per_epoch:
            found["epoch_num"] = batches / self.batches_per_epoch
        return {**found, "step_num": step}

    def after_stream_ended(self, batches: int) -> DataLayout:
        """A stream without a length shows how long its epochs are when the first one ends."""
        return replace(self, batches_per_epoch=self.batches_per_epoch or batches)

    def guesses_last_batch(self) -> bool:
        """Whether an epoch's last batch counts as full for want of any size."""
        return bool(self.batch_size and self.batches_per_epoch and not (self.train_samples or self.drawn_samples))

    def _epoch_size(self, full: int, batch_size: int) -> int:
        """An epoch's last batch may be short. A size that does not fit the number of batches is not the epoch's."""
        return min(size for size in (full, self.drawn_samples, self.train_samples) if size and size > full - batch_size)

    def _epoch_is_whole(self) -> bool:
        """Whether the framework's epoch is the data set, give or take a last batch."""
        if not (self.batches_per_epoch and self.batch_size and self.train_samples):
            return False
        full = self.batches_per_epoch * self.batch_size
        is_subset = self._epoch_size(full, self.batch_size) < min(full, self.train_samples)
        return abs(full - self.train_samples) < self.batch_size and not is_subset


def samples_drawn(loader: object) -> int | None:
    """How many samples the loader's sampler draws in an epoch, on all the ranks that it divides them among."""
    batches = getattr(loader, "batch_sampler", None)
    sampler = getattr(getattr(batches, "batch_sampler", batches), "sampler", None)
    length = length_of(sampler)
    return length and length * getattr(sampler, "num_replicas", 1)


def length_of(items: object) -> int | None:
    try:
        return len(items)  # type: ignore[arg-type]
    except (TypeError, NotImplementedError):
        return None
