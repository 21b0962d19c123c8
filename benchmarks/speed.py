"""Every speed figure, as Markdown tables. Each ratio compares two measurements of the same run.

The parts are files beside this one, and each runs in a process of its own. Install the
`benchmarks` extra first. The worker and latency parts need Linux, Java, Maven and kcat.
"""

import os
import platform
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from speed_options import option_parser

PARTS = ("library", "worker", "latency", "command_line", "scaling")


def describe_machine() -> str:
    is_compiled = not import_module("stream_norm.editing.editor").__file__.endswith(".py")
    return (
        f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, "
        f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}; "
        f"the hot modules are {'compiled' if is_compiled else 'NOT compiled'}"
    )


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    options = parser.parse_intermixed_args()
    if unknown := [part for part in options.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]}; choose from {', '.join(PARTS)}")
    print(describe_machine())
    failed = []
    for part in options.parts or PARTS:
        print(f"\n## {part.replace('_', ' ').capitalize()}", flush=True)
        script = Path(__file__).with_name(f"{part}.py")
        command = [sys.executable, script, options.data, f"--scale={options.scale}"]
        if subprocess.run(command).returncode:
            failed.append(part)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
