"""Listening, and serving the application."""

import logging
import socket
import threading

import uvicorn
from threadpoolctl import threadpool_limits

from lookalike.errors import LookalikeError, UnavailableError
from lookalike.web.app import create_app
from lookalike.workflows.installation import Installation

log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise UnavailableError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try another --host or --port."
        ) from None
    # Connections inherit this. Without it, small answers wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(installation: Installation, listener: socket.socket, *, access_log: bool) -> None:
    """Until a signal asks it to stop."""
    logging.getLogger("uvicorn.access").setLevel(logging.INFO)
    config = uvicorn.Config(
        create_app(installation),
        log_config=None,
        access_log=access_log,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    threading.Thread(target=_warm_up, args=(installation,), daemon=True).start()
    # Requests already run side by side, and idle BLAS threads spin on the worker's cores.
    with threadpool_limits(1):
        uvicorn.Server(config).run([listener])


def _warm_up(installation: Installation) -> None:
    try:
        installation.spaces.get()
    except LookalikeError as error:
        log.warning("The index will be loaded at the first search: %s", error)
