"""Runs the scripts in `peers/`, whose libraries live in an environment of their own."""

import os
import subprocess
import sys
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent / "peers"
ENVIRONMENT = SCRIPTS.parents[1] / ".venv-peers"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run_peer(script: str, *arguments: object) -> str:
    if not PYTHON.exists():
        sys.exit(
            "Make the peers' environment first (about 6 GB):\n"
            f"  python3.14 -m venv {ENVIRONMENT}\n"
            f"  {PYTHON} -m pip install -r {SCRIPTS / 'requirements.txt'}"
        )
    command = [PYTHON, SCRIPTS / script, *map(str, arguments)]
    finished = subprocess.run(command, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(f"{script} failed:\n{finished.stderr}")
    return finished.stdout
