"""Nearest neighbours among millions: a shortlist by short codes, ranked again by whole vectors."""

import os
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray
lazy import faiss

from lookalike.arrays import Indices, Vectors
from lookalike.index.exact import NO_IDS, NOTHING, ExactIndex, Found, first, rows_among
from lookalike.index.labels import Labels

# A dataclass evaluates its annotations, but not an alias, so small collections never load faiss.
type _Index = faiss.Index

FIRST_DEPTH = 20
# A filter that leaves no more than this is searched exactly.
FEW = 2000


@dataclass(frozen=True)
class Effort:
    lists: int
    """How many of the inverted lists are scanned."""
    shortlist: int
    """How many of the best codes are ranked again."""

    def search(
        self,
        index: faiss.Index,
        targets: Vectors,
        count: int,
        selector: faiss.IDSelector | None = None,
    ) -> tuple[Vectors, Indices]:
        """Squared distances and rows for each target, with row -1 where too few were found."""
        # Requests already run side by side.
        faiss.omp_set_num_threads(1)
        parameters = (
            _parameters(self, count, selector) if selector else _plain_parameters(self, count, None)
        )
        return index.search(targets, count, params=parameters)


def _parameters(
    effort: Effort, count: int, selector: faiss.IDSelector | None
) -> faiss.SearchParameters:
    # A selector on the outer parameters would be ignored.
    scan = faiss.SearchParametersIVF()
    scan.nprobe, scan.sel = effort.lists, selector
    both = faiss.IndexRefineSearchParameters()
    both.k_factor, both.base_index_params = max(1, effort.shortlist / count), scan
    return both


_plain_parameters = lru_cache(64)(_parameters)


@dataclass(frozen=True)
class CompressedIndex:
    """Immutable: faiss cannot add to a mapped index, or to one that is being searched."""

    index: _Index
    ids: Indices
    """Ascending, one for each row."""
    centre: Vectors
    effort: Effort
    """What it takes to find the first `FIRST_DEPTH` neighbours of a picture."""
    labels: Labels
    removed: Indices = field(default_factory=NO_IDS.copy)
    """Rows that no longer hold."""

    def save(self, path: Path) -> None:
        """Durably, as faiss's own format followed by an .npz of the rest."""
        faiss.write_index(self.index, str(path))
        with path.open("r+b") as file:
            file.seek(0, os.SEEK_END)
            np.savez(
                file,
                ids=self.ids,
                centre=self.centre,
                effort=astuple(self.effort),
                labels=np.frombuffer(self.labels.joined, np.uint8),
                label_bounds=self.labels.bounds,
            )
            file.flush()
            os.fsync(file.fileno())

    @classmethod
    def mapped(cls, path: Path) -> Self:
        with path.open("rb") as file, NpzFile(file) as rest:
            # No other flag maps the whole vectors too.
            index = faiss.read_index(str(path), faiss.IO_FLAG_MMAP_IFC)
            labels = Labels(rest["labels"].tobytes(), rest["label_bounds"])
            return cls(index, rest["ids"], rest["centre"], Effort(*rest["effort"].tolist()), labels)

    def __len__(self) -> int:
        return len(self.ids) - len(self.removed)

    def without(self, ids: Indices) -> Self:
        """The ids are distinct."""
        rows = self._rows_of(ids)
        return replace(self, removed=np.concat((self.removed, rows))) if len(rows) else self

    def lookup(self, ids: Indices) -> tuple[Indices, Vectors]:
        """Those of the ids that are here, and their vectors."""
        rows = self._rows_of(ids)
        return self.ids[rows], self.index.reconstruct_batch(rows)

    def labels_of(self, ids: Indices) -> list[bytes]:
        return self.labels.at(self._rows_of(ids))

    def nearest(
        self,
        target: Vectors,
        count: int,
        hidden: Indices,
        allowed: Indices | None = None,
        *,
        thorough: bool = False,
    ) -> Found:
        """`allowed` is ascending."""
        selector = self._remaining
        if allowed is not None:
            rows = self._rows_of(allowed)
            if len(rows) <= FEW:
                return ExactIndex(*self.lookup(self.ids[rows])).nearest(target, count, hidden)
            selector = _selector(self._mask(rows))
        effort = self.effort
        # What a filter allows may all lie far from the target, in any list.
        if thorough or allowed is not None:
            effort = Effort(self._lists, max(1000, 4 * effort.shortlist))
        return self._rank(target, count, hidden, selector, effort)

    def _rank(
        self,
        target: Vectors,
        count: int,
        hidden: Indices,
        selector: faiss.IDSelector | None,
        effort: Effort,
    ) -> Found:
        """Search in ever deeper rounds, of which each only adds to the end of the ranking.

        The rounds do not depend on `count`, so a later page never repeats a picture.
        """
        ids, distances = NOTHING
        depth = FIRST_DEPTH
        while True:
            wanted = min(depth + len(hidden), len(self.ids))
            (squared,), (rows,) = effort.search(self.index, target[None], wanted, selector)
            found, gaps = self.ids[rows], np.sqrt(squared)
            is_new = rows >= 0
            if len(hidden):
                is_new &= ~_is_among(found, hidden)
            if len(ids):
                is_new &= (gaps >= distances[-1]) & ~np.isin(found, ids)
            found, gaps = first(wanted, found[is_new], gaps[is_new])
            ids, distances = np.concat((ids, found)), np.concat((distances, gaps))
            has_seen_all = wanted == len(self.ids) or rows[-1] < 0
            if len(ids) >= count or (has_seen_all and effort.lists >= self._lists):
                return ids[:count], distances[:count]
            depth *= 5
            lists = self._lists if has_seen_all else 4 * effort.lists
            effort = Effort(min(lists, self._lists), min(4 * effort.shortlist, len(self.ids)))

    def _rows_of(self, ids: Indices) -> Indices:
        rows = rows_among(self.ids, ids)
        return rows if not len(self.removed) else rows[self._holds[rows]]

    def _mask(self, rows: Indices) -> NDArray[np.bool_]:
        mask = np.zeros(len(self.ids), bool)
        mask[rows] = True
        return mask

    @cached_property
    def _lists(self) -> int:
        return count_lists(self.index)

    @cached_property
    def _holds(self) -> NDArray[np.bool_]:
        return ~self._mask(self.removed)

    @cached_property
    def _remaining(self) -> faiss.IDSelector | None:
        return _selector(self._holds) if len(self.removed) else None


def count_lists(index: faiss.Index) -> int:
    return int(faiss.extract_index_ivf(index).nlist)


def _is_among(ids: Indices, others: Indices) -> NDArray[np.bool_]:
    # On so few, np.isin takes as long as the search does.
    return np.fromiter(map(set(others.tolist()).__contains__, ids.tolist()), bool, len(ids))


def _selector(mask: NDArray[np.bool_]) -> faiss.IDSelector:
    return faiss.IDSelectorBitmap(np.packbits(mask, bitorder="little"))  # type: ignore[call-arg,arg-type]
