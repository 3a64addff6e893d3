"""`lookalike serve` and `lookalike worker`."""

import logging
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from typer import Argument, Option

from lookalike.logs import start_logging
lazy from lookalike.jobs.child import child_worker
lazy from lookalike.jobs.worker import work_forever
lazy from lookalike.settings import load_settings
lazy from lookalike.web import server
lazy from lookalike.workflows import memory
lazy from lookalike.workflows.access import install_admin_key
lazy from lookalike.workflows.features import apply_setting
lazy from lookalike.workflows.folders import add_or_keep
lazy from lookalike.workflows.installation import Installation


def serve(
    folders: Annotated[
        list[Path] | None, Argument(help="Folders to add, and index in the background.")
    ] = None,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    worker: Annotated[bool, Option(help="Also run the background worker.")] = True,
    access_log: Annotated[bool, Option(help="Log every request.")] = False,
) -> None:
    """Run the service."""
    memory.share_one_heap()
    start_logging(logging.INFO)
    settings = load_settings()
    with server.listen(host, port) as listener, Installation(settings) as installation:
        key = install_admin_key(installation)
        add_or_keep(installation, folders or [])
        if worker:
            apply_setting(installation)
        address = _address(host, listener.getsockname()[1]) + settings.root_path
        # A key that was set is known to whoever set it, and has no place in a log.
        link = "" if settings.admin_key else f"#key={quote(key)}"
        print(f"Lookalike keeps its data in {settings.data_dir}")
        print(f"Sign in at {address}/sign-in{link}", flush=True)
        with child_worker(settings) if worker else nullcontext():
            server.serve(installation, listener, access_log=access_log)


def worker() -> None:
    """Run the background worker by itself. It stands by while another one leads."""
    start_logging(logging.INFO)
    with Installation(load_settings()) as installation:
        work_forever(installation)


def _address(host: str, port: int) -> str:
    name = "localhost" if host in {"0.0.0.0", "::", ""} else host
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
