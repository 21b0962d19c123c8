"""The options that speed.py and its parts have in common."""

import argparse
from pathlib import Path


def option_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=data_folder, help="the folder that holds raw/en")
    parser.add_argument(
        "--scale", type=share, default=1.0, help="shrinks every size: 0.1 gives a quick trial"
    )
    return parser


def data_folder(name: str) -> Path:
    if not Path(name, "raw", "en").is_dir():
        raise argparse.ArgumentTypeError(f"{name} has no folder raw/en")
    return Path(name).resolve()


def share(text: str) -> float:
    if not 0.05 <= float(text) <= 1:
        raise argparse.ArgumentTypeError("give a value from 0.05 to 1")
    return float(text)
