"""Imports each of the modules that it is given in a fork of its own, two at a time, and calls nothing."""

import os
import sys

for count, module in enumerate(sys.argv[1:]):
    if count >= 2:
        os.wait()
    if os.fork() == 0:
        try:
            __import__(module)
        finally:
            os._exit(0)
os.wait()
os.wait()
