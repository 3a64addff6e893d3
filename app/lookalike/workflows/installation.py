"""Everything that workflows share within one process."""

from typing import Self

from lookalike import store
from lookalike.errors import NotFoundError, UnavailableError
from lookalike.features import FEATURES
from lookalike.settings import ALWAYS_ON, Settings
from lookalike.store.database import Database, sqlite_url
from lookalike.store.files import DATABASE_NAME, DataDirectory
from lookalike.store.migrate import migrate
from lookalike.workflows.dask_pool import DaskPool
from lookalike.workflows.extraction import Extractors
from lookalike.workflows.pool import Pool
from lookalike.workflows.remembering import Remembered
from lookalike.workflows.snapshots import Snapshots
from lookalike.workflows.spaces import Spaces


class Installation:
    """One collection with its feedback and metrics. Opening it creates or upgrades it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        try:
            self.files = DataDirectory(settings.data_dir)
        except OSError as error:
            raise UnavailableError(f"Cannot use {settings.data_dir}: {error.strerror}.") from error
        self.database = Database(settings.database_url or sqlite_url(self.files.database))
        migrate(self.database)
        self._register_features()
        self.pool = Pool()
        self._cluster = DaskPool(settings.cluster) if settings.cluster else None
        self.extractors = Extractors(settings.model_dir, self._note_download)
        self.remembered = Remembered(self.database)
        self.snapshots = Snapshots(self.database, self.files)
        self.spaces = Spaces(self.database, self.snapshots)
        self._download_noted = 0.0

    @classmethod
    def existing(cls, settings: Settings) -> Self:
        """For what only reads: in the wrong folder, a new and empty one would hide the mistake."""
        if not (settings.data_dir / ("" if settings.database_url else DATABASE_NAME)).exists():
            raise NotFoundError(
                f"There is no collection in {settings.data_dir}. "
                "Set LOOKALIKE_DATA_DIR to where it is, or ingest a folder first."
            )
        return cls(settings)

    @property
    def indexing_pool(self) -> Pool:
        """For the worker's bulk. What a request waits for stays on this machine, in `pool`."""
        return self._cluster or self.pool

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.close()
        self.indexing_pool.close()
        self.database.close()

    def _register_features(self) -> None:
        """Give each of this release's features a row, and notice those whose version changed."""
        wanted = {name: feature.version for name, feature in FEATURES.items()}
        with self.database.read() as connection:
            known = {row.name: row.filling_version for row in store.features.every(connection)}
        if wanted.items() <= known.items():
            return
        with self.database.write() as connection:
            known = {row.name: row.filling_version for row in store.features.every(connection)}
            for name, version in wanted.items():
                if name not in known:
                    store.features.add(
                        connection,
                        name=name,
                        enabled=name == ALWAYS_ON,
                        serving_version=version if name == ALWAYS_ON else None,
                        filling_version=version,
                    )
                elif known[name] != version:
                    store.features.set_values(
                        connection, name, filling_version=version, filled_through=0
                    )

    def _note_download(self, name: str, received: int, expected: int) -> None:
        """Through the database, since the process that shows progress is often another."""
        fraction = round(received / max(expected, 1), 2)
        if fraction != self._download_noted:
            self._download_noted = fraction
            with self.database.write() as connection:
                store.features.set_values(
                    connection, name, download=fraction if fraction < 1 else None
                )
