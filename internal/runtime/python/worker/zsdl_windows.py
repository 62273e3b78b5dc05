"""Moves the protocol from the standard streams, where Windows delivers it, to 3, 4 and 5."""

import os
import sys

if sys.platform == "win32":
    import msvcrt

    for stream in range(3):
        os.dup2(stream, stream + 3)
        msvcrt.setmode(stream + 3, os.O_BINARY)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
