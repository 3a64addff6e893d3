"""Building a compressed index, and finding how hard it must search to be right."""

from collections.abc import Callable, Iterable
from math import ceil, isqrt

import numpy as np
lazy import faiss

from lookalike.arrays import Indices, Vectors
from lookalike.index.compressed import FIRST_DEPTH, CompressedIndex, Effort, count_lists
from lookalike.index.labels import Labels

_RECALL = 0.992
_TRIAL_QUERIES = 300
_LONGEST_SHORTLIST = 2000
_SAMPLES_PER_LIST = 40


def sample_size(count: int) -> int:
    """How many of `count` vectors `compress` needs to see first."""
    return min(count, _SAMPLES_PER_LIST * isqrt(count))


def compress(
    sample: Vectors,
    batches: Iterable[tuple[Indices, Vectors]],
    count: int,
    label: Callable[[Indices], Iterable[bytes]],
) -> CompressedIndex:
    """`sample` is drawn at random, and the batches hold about `count` ascending ids in all."""
    whole = faiss.IndexScalarQuantizer(sample.shape[1], faiss.ScalarQuantizer.QT_fp16)
    # Reserved at once, since growing would need twice the memory.
    whole.codes.resize(count * whole.code_size)
    whole.codes.resize(0)
    index = faiss.IndexRefine(_trained_codes(sample), whole)
    all_ids = []
    labels: list[bytes] = []
    for ids, vectors in batches:
        index.add(vectors)
        all_ids.append(ids)
        labels += label(ids)
    effort = _least_effort(index, sample[:_TRIAL_QUERIES])
    return CompressedIndex(
        index, np.concat(all_ids), sample.mean(axis=0), effort, Labels.of(labels)
    )


def _trained_codes(sample: Vectors) -> faiss.Index:
    """Inverted lists of product codes, with four bits for each group of up to four columns."""
    width = sample.shape[1]
    group = 1 if width <= 96 else 2 if width <= 192 else 4
    groups = 2 * ceil(width / group / 2)
    lists = max(1, len(sample) // _SAMPLES_PER_LIST)
    codes = faiss.IndexIVFPQFastScan(
        faiss.IndexFlatL2(groups * group), groups * group, lists, groups, 4
    )
    # Coding the offset from a list's centre cuts the shortlist to a third.
    codes.by_residual = True
    codes.cp.niter = codes.pq.cp.niter = 8
    codes.cp.min_points_per_centroid = codes.pq.cp.min_points_per_centroid = 1
    index = faiss.IndexPreTransform(_even_shares(sample, groups, group), codes)
    index.train(sample)
    return index


def _even_shares(sample: Vectors, groups: int, group: int) -> faiss.VectorTransform:
    """Deal the columns out by variance, or a metric's few strong ones would share four bits."""
    width = sample.shape[1]
    columns = np.full(groups * group, -1, np.int32)
    columns[:width] = np.argsort(-sample.var(axis=0))
    rounds = columns.reshape(group, groups)
    rounds[1:] = rounds[1:, ::-1]
    dealt = faiss.RemapDimensionsTransform(width, len(columns))
    faiss.copy_array_to_vector(rounds.T.ravel(), dealt.map)
    return dealt


def _least_effort(index: faiss.Index, queries: Vectors) -> Effort:
    """Scan more lists or lengthen the shortlist, whichever helps more, until recall is enough."""
    # Each query finds itself too.
    count = min(FIRST_DEPTH + 1, index.ntotal)
    # It stands in for exact search, which would take as long as all the rest of the build.
    utmost = Effort(max(100, count_lists(index) // 4), _LONGEST_SHORTLIST)
    farthest = utmost.search(index, queries, count)[0][:, -1:]

    def tried(lists: int, shortlist: int) -> tuple[float, int, int]:
        squared, _ = Effort(lists, shortlist).search(index, queries, count)
        return float(np.mean(squared <= farthest)), lists, shortlist

    recall, lists, shortlist = tried(4, 3 * FIRST_DEPTH)
    while recall < _RECALL and shortlist < _LONGEST_SHORTLIST:
        more, longer = ceil(1.4 * lists), ceil(1.4 * shortlist)
        best = max(tried(more, shortlist), tried(lists, longer))
        recall, lists, shortlist = best if best[0] > recall else tried(more, longer)
    return Effort(lists, shortlist)
