"""Tables, queries, and the files under the data directory.

Queries take a connection and never commit: the calling workflow owns the transaction.
"""

# Lazy, so that pool processes can use `files` without loading SQLAlchemy.
lazy import lookalike.store.catalogue as catalogue
lazy import lookalike.store.clusterings as clusterings
lazy import lookalike.store.clusters as clusters
lazy import lookalike.store.duplicate_searches as duplicate_searches
lazy import lookalike.store.duplicates as duplicates
lazy import lookalike.store.features as features
lazy import lookalike.store.fields as fields
lazy import lookalike.store.filters as filters
lazy import lookalike.store.folders as folders
lazy import lookalike.store.keys as keys
lazy import lookalike.store.metrics as metrics
lazy import lookalike.store.moves as moves
lazy import lookalike.store.pictures as pictures
lazy import lookalike.store.places as places
lazy import lookalike.store.sessions as sessions
lazy import lookalike.store.snapshots as snapshots
lazy import lookalike.store.state as state
lazy import lookalike.store.transfer as transfer
lazy import lookalike.store.uploads as uploads
lazy import lookalike.store.vectors as vectors

__all__ = [
    "catalogue",
    "clusterings",
    "clusters",
    "duplicate_searches",
    "duplicates",
    "features",
    "fields",
    "filters",
    "folders",
    "keys",
    "metrics",
    "moves",
    "pictures",
    "places",
    "sessions",
    "snapshots",
    "state",
    "transfer",
    "uploads",
    "vectors",
]
