"""Times Lookalike at up to a million pictures, beside its peers. Exits non-zero on a miss."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.scale import rescan, seeding, service, targets, width
from benchmarks.scale.targets import Figure

_PARTS = ("search", "growth", "retrain", "rescan", "width")
_SMALL, _MILLION = 10_000, 1_000_000


def main() -> None:
    options = _options()
    if _report(_figures(options)):
        sys.exit("A target was missed.")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add("photos", type=Path, help="real JPEG photos, with a subfolder for each subject")
    add("work", type=Path, help="keeps the seeded data between runs: about 8 GB for a million")
    add("--parts", nargs="+", choices=_PARTS, default=_PARTS)
    add("--size", type=int, default=_MILLION, help="of the largest collection")
    add("--pgvector", type=Path, metavar="BIN", help="the programs of a PostgreSQL with pgvector")
    add("--pgvector-size", type=int, default=100_000, help="the largest to build its index for")
    return parser.parse_args()


def _figures(options: argparse.Namespace) -> Iterator[str | Figure]:
    """Headings, and the figures under them."""
    work, large = options.work.resolve(), options.size
    photo = min(options.photos.glob("*/*.jp*g"))

    def trained(size: int) -> Path:
        service.ensure_trained(data_dir := seeding.seeded(work, options.photos, size))
        return data_dir

    if "retrain" in options.parts:
        yield f"Retraining at {large:,}"
        yield from targets.retraining(seeding.seeded(work, options.photos, large), large, photo)
    if "search" in options.parts:
        for size in sorted({_SMALL, min(options.pgvector_size, large), large}):
            yield f"Searching {size:,}"
            pgvector = options.pgvector if size <= options.pgvector_size else None
            yield from targets.searching(trained(size), size, pgvector, flat=size >= _MILLION)
    if "growth" in options.parts:
        yield f"Growing to {large:,}"
        yield from targets.growth((trained(_SMALL), _SMALL), (trained(large), large))
    if "rescan" in options.parts:
        yield "Rescanning"
        yield from rescan.rescanning_unchanged(work)
    if "width" in options.parts:
        for size in sorted({1000, min(100_000, large), large}):
            yield f"Every operation at {size:,}"
            for name, seconds in width.seconds_by_operation(trained(size), photo):
                yield Figure(name, 1000 * seconds, "ms")


def _report(lines: Iterator[str | Figure]) -> bool:
    """Prints each as it comes, and says if any missed its target."""
    missed = False
    for line in lines:
        print(f"\n{line}" if isinstance(line, str) else f"  {line}", flush=True)
        missed |= isinstance(line, Figure) and line.is_missed
    return missed


if __name__ == "__main__":
    main()
