"""Sets up a plan's working folder and environment, and provides the helpers for its files."""

from __future__ import annotations

from os import chdir, environ, getcwd, makedirs, path, sep

from zsdl_host import Failure, cleanups

folder = ""


def enter(sandbox: str, env: dict[str, str | None]) -> None:
    global folder
    folder, home, before = sandbox, getcwd(), {name: environ.get(name) for name in env}
    cleanups.extend([lambda: chdir(home), lambda: set_environment(before), lambda: globals().update(folder="")])
    set_environment(env)
    chdir(sandbox or home)


def set_environment(env: dict[str, str | None]) -> None:
    for name, text in env.items():
        if text is None:
            environ.pop(name, None)
        else:
            environ[name] = text


def inside(name: str) -> str:
    whole = path.normpath(path.join(folder, name))
    if not folder or not (whole + sep).startswith(folder + sep):
        raise Failure(f"{str(name)!r} is not a path inside the sandbox")
    return whole


def read(name: str) -> str | bytes:
    try:
        with open(inside(name), "rb") as file:
            data = file.read()
        return data.decode()
    except UnicodeDecodeError:
        return data
    except OSError as error:
        raise Failure(f"cannot read {name}: {error.strerror}") from None


def write(name: str, content: str | bytes) -> None:
    makedirs(path.dirname(inside(name)), exist_ok=True)
    with open(inside(name), "wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)


def exists(name: str) -> bool:
    return path.lexists(inside(name))
