"""Finds a model's published files: in the user's folder, in the hub's cache, or on the hub."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.constants import HF_HUB_ETAG_TIMEOUT
from huggingface_hub.utils.tqdm import tqdm

from lookalike.errors import UnavailableError
from lookalike.features.feature import ModelSource

_CONNECT_SECONDS = 5


def find_files(repository: str, names: list[str], source: ModelSource) -> list[Path]:
    """Uses the network only for a file that is not here yet."""
    subfolder = repository.partition("/")[2]
    supply = f"put {' and '.join(names)} from https://huggingface.co/{repository} in"
    if source.folder is not None:
        paths = [source.folder / subfolder / name for name in names]
        if not all(path.is_file() for path in paths):
            raise UnavailableError(
                f"LOOKALIKE_MODEL_DIR has no full copy of {repository}. "
                f"Either unset it, or {supply} {source.folder / subfolder}."
            )
        return paths
    try:
        return [_cached_or_downloaded(repository, name, source) for name in names]
    except Exception as error:  # From the hub, its HTTP client, its storage client or the disk.
        reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise UnavailableError(
            f"Could not download {repository}: {reason}. To use a local copy, {supply} "
            f"a folder named {subfolder}, and set LOOKALIKE_MODEL_DIR to the folder above it."
        ) from error


def _cached_or_downloaded(repository: str, name: str, source: ModelSource) -> Path:
    if isinstance(cached := hub.try_to_load_from_cache(repository, name), str):
        return Path(cached)
    # The download retries an unreachable hub for minutes, so ask once first.
    connect_and_read: Any = (_CONNECT_SECONDS, HF_HUB_ETAG_TIMEOUT)
    hub.get_hf_file_metadata(hub.hf_hub_url(repository, name), timeout=connect_and_read)
    return Path(hub.hf_hub_download(repository, name, tqdm_class=_reporter(source.on_download)))


def _reporter(on_download: Callable[[int, int], None] | None) -> Any:
    """The hub reports progress only to a bar, so this one passes it on and draws nothing."""

    class Reporter(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]
            # The hub's storage client writes bytes long after it receives them.
            self.written = self.received = self.n

        def update(self, count: int = 1) -> None:
            self.written += count
            self._report()

        def update_transfer(self, count: int) -> None:
            self.received += count
            self._report()

        def set_transfer_postfix_str(self, *_: Any, **__: Any) -> None:
            pass

        def _report(self) -> None:
            if on_download and self.total:
                on_download(min(max(self.written, self.received), self.total), self.total)

    return Reporter
