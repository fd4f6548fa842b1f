"""The rows that a tree has seen and those held out, as a saved tree holds them."""

from __future__ import annotations

import base64
import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from tui_tree.engine.hashes import MOST_BITS, Keys
from tui_tree.engine.samples import SAVED_TARGET_BITS, Sample, Tally
from tui_tree.engine.seen import HeldRows, Seen
from tui_tree.engine.table import Kind
from tui_tree.storage.records import Damaged, from_record, require


@dataclass(frozen=True)
class _Sample:
    columns: tuple[tuple[str, Kind], ...]
    bits: int
    keys: str
    counts: str
    held: str | None = None
    complete: bool = False
    measured: bool = False


@dataclass(frozen=True)
class _Seen:
    test_rows: bool
    samples: tuple[_Sample, ...]
    chose_size: bool = False
    chose_cutoff: bool = False
    unknown_rows: bool = False


@dataclass(frozen=True)
class _Held:
    bits: int
    keys: str
    weights: str | None = None


def seen_record(seen: Seen | None) -> object:
    if not seen:
        return None
    samples = tuple(map(_sample_record, seen.samples))
    return _Seen(seen.test_rows, samples, seen.chose_size, seen.chose_cutoff, seen.unknown_rows)


def _sample_record(sample: Sample) -> _Sample:
    keys, counts = sample.whole.keys, sample.whole.counts
    held = counts - sample.used.counts_of(keys)
    return _Sample(
        sample.columns,
        sample.bits,
        _keys_text(keys),
        packed(counts.astype("<i8")),
        packed(held.astype("<i8")) if held.any() else None,
        sample.is_complete,
        sample.is_measured,
    )


@lru_cache(maxsize=2)
def held_record(held: HeldRows | None) -> object:
    """The same rows are saved after every edit, and packing a million takes a moment."""
    if not held:
        return None
    weights = None if held.weights is None else packed(held.weights.astype("<f8"))
    return _Held(held.bits, _keys_text(held.keys), weights)


def read_seen(record: Any) -> Seen | None:
    if record is None:
        return None
    saved = from_record(_Seen, record, "'seen'")
    require(saved.samples or saved.unknown_rows, "'seen' lacks a sample of rows")
    samples = tuple(map(_read_sample, saved.samples))
    return Seen(saved.test_rows, samples, saved.chose_size, saved.chose_cutoff, saved.unknown_rows)


def _read_sample(saved: _Sample) -> Sample:
    require(len(saved.columns) > 1, "a sample of rows lacks its columns")
    keys, counts = _read_keys(saved.keys, saved.bits), unpacked(saved.counts, "<i8")
    held = np.zeros_like(counts) if saved.held is None else unpacked(saved.held, "<i8")
    is_sound = len(keys) == len(counts) == len(held) and (counts > 0).all()
    require(is_sound and (held >= 0).all(), "a sample's counts don't fit its rows")
    used, whole = Tally.of(keys, counts - held), Tally.of(keys, counts)
    return Sample(
        saved.columns, saved.bits, SAVED_TARGET_BITS, used, whole, saved.complete, saved.measured
    )


def read_held(record: Any, name: str = "'held_out'") -> HeldRows | None:
    if record is None:
        return None
    saved = from_record(_Held, record, name)
    keys = _read_keys(saved.keys, saved.bits)
    require((keys[1:] > keys[:-1]).all(), "a held-out row is named twice")
    weights = None if saved.weights is None else unpacked(saved.weights, "<f8")
    is_sound = weights is None or (len(weights) == len(keys) and (weights > 0).all())
    require(is_sound, "the held-out rows' weights don't fit them")
    return HeldRows(saved.bits, keys, weights)


def _keys_text(keys: Keys) -> str:
    """The steps between rising keys are small, and so pack well."""
    return packed(np.diff(keys, prepend=np.uint64(0)).astype("<u8"))


def _read_keys(text: str, bits: int) -> Keys:
    require(0 < bits <= MOST_BITS, "the rows' keys have too many bits, or none")
    return np.asarray(unpacked(text, "<u8").cumsum())


def packed(values: np.ndarray) -> str:
    return base64.b64encode(zlib.compress(values.tobytes(), 1)).decode()


def unpacked(text: str, kind: str, what: str = "its list of rows") -> np.ndarray:
    try:
        values = np.frombuffer(zlib.decompress(base64.b64decode(text, validate=True)), kind)
    except (zlib.error, ValueError):
        raise Damaged(f"{what} can't be unpacked") from None
    require(len(values), f"{what} is empty")
    return values
