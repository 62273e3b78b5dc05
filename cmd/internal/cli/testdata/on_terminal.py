"""on_terminal.py KEYS PROGRAM ARG…: runs PROGRAM on a pseudo-terminal and copies out what it shows.

KEYS is a JSON list of lines. Each is typed once the program has shown something
since the last, and has then been quiet; after the first, that must be the prompt READY.
"""
import fcntl
import json
import os
import pty
import select
import struct
import sys
import termios

keys = json.loads(sys.argv[1]) or []
pid, terminal = pty.fork()
if pid == 0:
    fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 40, 200, 0, 0))
    os.execvp(sys.argv[2], sys.argv[2:])

shown, prompt = b"", b""
while True:
    if keys and shown and prompt in shown.rpartition(b"\n")[2] and not select.select([terminal], [], [], 0.05)[0]:
        os.write(terminal, keys.pop(0).encode())
        shown, prompt = b"", b"READY"
    try:
        chunk = os.read(terminal, 4096)
    except OSError:
        break
    if not chunk:
        break
    shown += chunk
    sys.stdout.buffer.write(chunk)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
