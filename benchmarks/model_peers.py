"""Runs the scripts in `peers/`, whose libraries live in an environment of their own."""

import argparse
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent / "peers"


@dataclass(frozen=True)
class Peers:
    environment: Path

    def run(self, script: str, *arguments: object) -> str:
        python = self.environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        if not python.exists():
            sys.exit(
                "Make the peers' environment first (about 6 GB):\n"
                f"  python3.14 -m venv {self.environment}\n"
                f"  {python} -m pip install -r {SCRIPTS / 'requirements.txt'}"
            )
        command = [python, SCRIPTS / script, *map(str, arguments)]
        finished = subprocess.run(command, capture_output=True, text=True)
        if finished.returncode:
            sys.exit(f"{script} failed:\n{finished.stderr}")
        return finished.stdout


def add_peers_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--peers",
        type=lambda folder: Peers(Path(folder)),
        default=str(SCRIPTS.parents[1] / ".venv-peers"),
        help="the virtual environment that holds transformers and ONNX Runtime",
    )
