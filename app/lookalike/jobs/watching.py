"""Asking for a scan when files change."""

import logging
import threading
from pathlib import Path

lazy import watchfiles

from lookalike.errors import LookalikeError
from lookalike.workflows import folders
from lookalike.workflows.installation import Installation

log = logging.getLogger(__name__)


class Watcher:
    """Keeps a thread on each added folder that is online."""

    def __init__(self) -> None:
        self._stops: dict[tuple[int, Path], threading.Event] = {}

    def follow_folders(self, installation: Installation) -> None:
        wanted = folders.roots(installation, online_only=True).items()
        for key in self._stops.keys() - wanted:
            self._stops.pop(key).set()
        for key in wanted - self._stops.keys():
            self._stops[key] = stop = threading.Event()
            watching = threading.Event()
            arguments = (installation, *key, watching, stop)
            threading.Thread(target=_watch, args=arguments, daemon=True).start()
            watching.wait(timeout=5)


def _watch(
    installation: Installation,
    folder_id: int,
    root: Path,
    watching: threading.Event,
    stop: threading.Event,
) -> None:
    def matters(_: object, path: str) -> bool:
        return not Path(path).is_relative_to(installation.files.root)

    try:
        # The first timeout is the only sign that the watches are in place.
        for changes in watchfiles.watch(
            root,
            watch_filter=matters,
            debounce=5000,
            step=200,
            stop_event=stop,
            rust_timeout=1,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        ):
            watching.set()
            if changes:
                _request_scan(installation, folder_id)
    except (OSError, RuntimeError) as error:
        log.info("No file events from %r, so it is only rescanned: %s", str(root), error)
    finally:
        watching.set()


def _request_scan(installation: Installation, folder_id: int) -> None:
    try:
        folders.request_scans(installation, [folder_id])
    except LookalikeError as error:
        log.info("A change waits for the periodic rescan: %s", error)
