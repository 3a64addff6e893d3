"""One log format for every process."""

import logging


def start_logging(level: int) -> None:
    """Our own messages from `level` up, and only warnings from libraries."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("lookalike").setLevel(level)
