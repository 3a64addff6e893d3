"""The schema. A change here needs a migration."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite has no zones, so it is stored without one."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


def required(name: str, *args: Any, **options: Any) -> Column[Any]:
    return Column(name, *args, nullable=False, **options)


state = Table(
    "state",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    # Counts the commits that can alter what a search returns.
    required("change", BigInteger),
    required("chosen_metric", Integer),
    # The version that searches go on using until the chosen one's index is built.
    Column("outgoing_metric", Integer),
    # LOOKALIKE_FEATURES as last applied, so that an admin's choice lasts until the setting changes.
    Column("features_setting", Text),
)

folders = Table(
    "folders",
    metadata,
    Column("id", Integer, primary_key=True),
    required("raw_path", LargeBinary),
    required("status", Text),
    # A scan is owed while these differ.
    required("scans_requested", Integer, default=1),
    required("scans_done", Integer, default=0),
    Column("scanned_at", Moment),
    # Of the last listing. An equal one means that no place needs a look.
    Column("fingerprint", LargeBinary),
)

pictures = Table(
    "pictures",
    metadata,
    Column("id", Integer, primary_key=True),
    # SHA-256 of the file that its preview was made from.
    required("digest", Text),
    required("preview_digest", Text, index=True),
    # By which a resized copy finds it.
    Column("perceptual_hash", Integer, index=True),
    required("width", Integer),
    required("height", Integer),
    Column("taken_at", DateTime),
    Column("caption", Text),
    required("status", Text),
    required("change", BigInteger, index=True),
    Index(None, "status", "id"),
)

# Every file content that is this picture: rewriting embedded metadata adds one.
contents = Table(
    "contents",
    metadata,
    Column("digest", Text, primary_key=True),
    required("picture_id", ForeignKey("pictures.id"), index=True),
    sqlite_with_rowid=False,
)

places = Table(
    "places",
    metadata,
    Column("id", Integer, primary_key=True),
    # Null for an upload, whose raw path is its name under the uploads directory.
    Column("folder_id", ForeignKey("folders.id")),
    # File names need not be valid text, so `path` is only for showing and searching.
    required("raw_path", LargeBinary),
    required("path", Text),
    Column("size", BigInteger),
    Column("mtime_ns", BigInteger),
    required("status", Text),
    Column("reason", Text),
    Column("picture_id", ForeignKey("pictures.id"), index=True),
    Column("external_id", Text, unique=True),
    Index(None, "status", "id"),
    Index(None, "folder_id", "status"),
    # PostgreSQL's usual kind of index refuses long text.
    Index(None, "path", postgresql_using="spgist"),
)

fields = Table(
    "fields",
    metadata,
    Column("place_id", ForeignKey("places.id", ondelete="CASCADE"), primary_key=True),
    Column("name", Text, primary_key=True),
    required("value", Text),
    Index(None, "value", postgresql_using="spgist"),
)

# Places that were found to hold another picture than before, while files are still being read.
arrivals = Table(
    "arrivals",
    metadata,
    Column("place_id", ForeignKey("places.id", ondelete="CASCADE"), primary_key=True),
    Column("former_picture_id", Integer),
)

features = Table(
    "features",
    metadata,
    Column("name", Text, primary_key=True),
    required("enabled", Boolean),
    # The version that searches read. Null until every picture has had a vector.
    Column("serving_version", Integer),
    required("filling_version", Integer),
    # No picture last changed at or before this lacks a vector of the filling version.
    required("filled_through", BigInteger, default=0),
    Column("error", Text),
    Column("download", Double),
)

vectors = Table(
    "vectors",
    metadata,
    Column("feature", Text, primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("picture_id", ForeignKey("pictures.id"), primary_key=True, index=True),
    # Little-endian float32.
    required("data", LargeBinary),
)

# Saved indexes of a large collection. They are a cache: any row may be deleted.
snapshots = Table(
    "snapshots",
    metadata,
    # Of its file.
    Column("name", Text, primary_key=True),
    required("version", Integer),
    required("feature_versions", JSON),
    # It holds every picture as of this change.
    required("change", BigInteger),
    # For the untrained version, which stores none of its own.
    Column("metric", LargeBinary),
    required("checksum", BigInteger),
    # The file's size and time when it last matched the checksum.
    required("stamp", Text),
)

# Query pictures. They never join the collection.
uploads = Table(
    "uploads",
    metadata,
    Column("id", Text, primary_key=True),
    required("digest", Text),
    # Null when the collection holds the same content, and so the preview.
    Column("preview", LargeBinary),
    required("created_at", Moment, default=now, index=True),
)

upload_vectors = Table(
    "upload_vectors",
    metadata,
    Column("upload_id", ForeignKey("uploads.id", ondelete="CASCADE"), primary_key=True),
    Column("feature", Text, primary_key=True),
    Column("version", Integer, primary_key=True),
    required("data", LargeBinary),
)

keys = Table(
    "keys",
    metadata,
    Column("id", Integer, primary_key=True),
    required("name", Text),
    required("role", Text),
    # SHA-256 of the key; null once revoked.
    Column("digest", Text, unique=True),
    required("built_in", Boolean, default=False),
    required("excluded", Boolean, default=False),
    required("created_at", Moment, default=now),
)

sessions = Table(
    "sessions",
    metadata,
    Column("number", Integer, primary_key=True),
    required("id", Text, unique=True),
    Column("key_id", ForeignKey("keys.id"), index=True),
    # SHA-256 of an anonymous visitor's cookie.
    Column("visitor", Text, index=True),
    Column("image_id", ForeignKey("pictures.id")),
    Column("upload_id", ForeignKey("uploads.id"), index=True),
    Column("text", Text),
    required("filter", JSON),
    required("metric", Integer),
    # Picture ids in the order of their rank.
    required("shown", JSON),
    required("excluded", Boolean, default=False),
    required("created_at", Moment, default=now),
    required("updated_at", Moment, default=now),
)

judgements = Table(
    "judgements",
    metadata,
    Column("session_number", ForeignKey("sessions.number"), primary_key=True),
    Column("picture_id", ForeignKey("pictures.id"), primary_key=True),
    required("relevant", Boolean),
    required("marked_at", Moment, default=now),
)

clusterings = Table(
    "clusterings",
    metadata,
    Column("id", Integer, primary_key=True),
    required("status", Text),
    Column("reason", Text),
    required("attempts", Integer, default=0),
    Column("k", Integer),
    Column("metric", Integer),
    # How many it began with. Later ones fill further cells of the map.
    required("pictures", Integer, default=0),
    required("map_width", Integer, default=0),
    required("map_cells", Integer, default=0),
    # No indexed picture last changed at or before this lacks a cluster.
    required("placed_through", BigInteger, default=0),
    required("created_at", Moment, default=now),
    Column("finished_at", Moment),
)

clusters = Table(
    "clusters",
    metadata,
    Column("id", Integer, primary_key=True),
    required("clustering_id", ForeignKey("clusterings.id"), index=True),
    Column("name", Text),
    required("name_passed_on", Boolean, default=False),
    # Counts those that have left the collection too.
    required("members", Integer, default=0),
    # Picture ids, the most typical first.
    required("cover", JSON),
    required("x", Integer),
    required("y", Integer),
)

cluster_members = Table(
    "cluster_members",
    metadata,
    Column("clustering_id", ForeignKey("clusterings.id"), primary_key=True),
    Column("picture_id", ForeignKey("pictures.id"), primary_key=True),
    required("cluster_id", ForeignKey("clusters.id")),
    Index(None, "cluster_id", "picture_id"),
    sqlite_with_rowid=False,
)

map_rows = Table(
    "map_rows",
    metadata,
    Column("clustering_id", ForeignKey("clusterings.id"), primary_key=True),
    Column("y", Integer, primary_key=True),
    # Little-endian int32, from left to right.
    required("picture_ids", LargeBinary),
)

metrics = Table(
    "metrics",
    metadata,
    Column("version", Integer, primary_key=True, autoincrement=False),
    required("learner", Text),
    # A learner that was asked for by name goes live without passing the gate.
    required("named", Boolean),
    required("status", Text),
    Column("reason", Text),
    required("attempts", Integer, default=0),
    # The newest session when the run began.
    required("last_session", Integer, default=0),
    Column("sessions", Integer),
    Column("feature_versions", JSON),
    Column("feature_weights", JSON),
    Column("quality", Double),
    Column("untrained_quality", Double),
    Column("data", LargeBinary),
    required("created_at", Moment, default=now),
    Column("finished_at", Moment),
)

duplicate_searches = Table(
    "duplicate_searches",
    metadata,
    Column("id", Integer, primary_key=True),
    required("feature", Text),
    # Every picture up to this one, in the order of change and then id, has been checked.
    required("last_change", BigInteger),
    required("last_picture", Integer),
    required("checked", Integer, default=0),
    required("remaining", Integer),
    Column("finished_at", Moment),
)

duplicates = Table(
    "duplicates",
    metadata,
    Column("picture_id", ForeignKey("pictures.id"), primary_key=True),
    required("group_id", Integer, index=True),
)

# Decisions of "not a duplicate". No id is used twice, so a late undo cannot hit another.
dismissals = Table(
    "dismissals",
    metadata,
    Column("id", Integer, primary_key=True),
    required("created_at", Moment, default=now),
    sqlite_autoincrement=True,
)

# The group as it was. One that is set apart never again shares a group with any of the others.
dismissed = Table(
    "dismissed",
    metadata,
    Column("dismissal_id", ForeignKey("dismissals.id", ondelete="CASCADE"), primary_key=True),
    Column("picture_id", ForeignKey("pictures.id"), primary_key=True, index=True),
    required("apart", Boolean),
)
