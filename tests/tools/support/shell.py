"""Runs the shell examples of the manuals as they stand."""

import os
import re
import subprocess
from pathlib import Path

from support.tools import BIN, PATIENCE_SECONDS, Result

ROOT = Path(__file__).parents[3]


def recipes(manual: str, heading: str) -> list[str]:
    """The paragraphs of the first shell example under a heading of a page in docs/."""
    page = (ROOT / "docs" / manual).read_text()
    found = re.search(rf"# {heading}\n.*?```sh\n(.*?)```", page, re.DOTALL)
    assert found
    return found[1].split("\n\n")


def shell(script: str, **variables: str) -> Result:
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env={**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}", **variables},
        timeout=PATIENCE_SECONDS,
    )
    return Result(done.returncode, done.stdout, done.stderr.decode())
