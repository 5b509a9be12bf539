"""Builds the course in this folder: the same as the `modeldir` command."""

from pathlib import Path

from modeldir.cli import main

if __name__ == "__main__":
    raise SystemExit(main(root=Path(__file__).resolve().parent))
