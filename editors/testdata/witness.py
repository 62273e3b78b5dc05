"""A library that leaves files behind, so that a test can tell whether it ran."""

import os
import time
from pathlib import Path

HERE = Path(__file__).parent
(HERE / "imported").touch()


def answer() -> int:
    return 42


def stall() -> None:
    (HERE / "stalling").write_text(str(os.getpid()))
    time.sleep(600)
