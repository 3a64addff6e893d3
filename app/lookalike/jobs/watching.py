"""Asking for a scan when files change."""

import logging
import os
import time
from pathlib import Path
from typing import override

from watchdog import events
lazy from watchdog.observers import Observer

from lookalike.workflows import folders
from lookalike.workflows.installation import Installation

log = logging.getLogger(__name__)

# A copy of many files is scanned when it pauses, and now and then while it lasts.
_QUIET_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 10
# Not opening and closing, which our own reads cause.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
]


class Watcher:
    """Keeps a watch on each added folder that is online."""

    def __init__(self) -> None:
        self._watches: dict[tuple[int, Path], _Watch] = {}

    def follow_folders(self, installation: Installation) -> None:
        wanted = folders.roots(installation, online_only=True).items()
        for key in self._watches.keys() - wanted:
            self._watches.pop(key).observer.stop()
        for key in wanted - self._watches.keys():
            self._watches[key] = _Watch(key[1], installation.files.root)
        for (folder_id, _), watch in self._watches.items():
            now = time.monotonic()
            if watch.is_due(now):
                folders.request_scans(installation, [folder_id])
                watch.passed_on_at = now


class _Watch(events.FileSystemEventHandler):
    """Only notes the time, so that no change is lost while the database cannot be written."""

    def __init__(self, root: Path, ignored: Path) -> None:
        self._ignored = ignored
        self._changed_at = self.passed_on_at = time.monotonic()
        self.observer = Observer()
        try:
            self.observer.schedule(self, str(root), recursive=True, event_filter=_CHANGES)
            self.observer.start()
        except OSError as error:
            log.info("No file events from %r, so it is only rescanned: %s", str(root), error)

    def is_due(self, now: float) -> bool:
        is_quiet = now - self._changed_at > _QUIET_SECONDS
        has_waited = now - self.passed_on_at > _LONGEST_WAIT_SECONDS
        return self._changed_at > self.passed_on_at and (is_quiet or has_waited)

    @override
    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if not Path(os.fsdecode(event.src_path)).is_relative_to(self._ignored):
            self._changed_at = time.monotonic()
