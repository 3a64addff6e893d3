"""Move a query by the marks made on its results."""

from lookalike.arrays import Vectors


def rocchio(query: Vectors, relevant: Vectors, irrelevant: Vectors) -> Vectors:
    """Rocchio's rule with the textbook weights 1, 0.75 and 0.15, scaled to stay a point."""
    target, weight = query, 1.0
    for marked, pull in ((relevant, 0.75), (irrelevant, -0.15)):
        if len(marked):
            target, weight = target + pull * marked.mean(axis=0), weight + pull
    return target / weight


def refine(query: Vectors, relevant: Vectors, irrelevant: Vectors, *, centre: Vectors) -> Vectors:
    """The point whose nearest neighbours best fit the query and its marks."""
    return centre + rocchio(query - centre, relevant - centre, irrelevant - centre)
