"""One function for each kind of request but `load` and `call_eq`.

Each returns None for a pass. An exception from the target is a failure.
"""

from __future__ import annotations

from zsdl_compare import judge
from zsdl_failures import explain, frames, summary, trace
from zsdl_main import Chain, Failure, attribute
from zsdl_values import export, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from zsdl_main import Library, Reply, Step

MAX_ANSWER = 4 << 20


def first_remark(replies: Iterable[Reply | None]) -> Reply | None:
    """Returns the first failure, or else the last warning."""
    remark = None
    for reply in replies:
        if reply and not reply.get("passed"):
            return reply
        remark = reply or remark
    return remark


def resolve(library: Library, steps: list[Step]) -> Any:
    return Chain().follow(library.module, steps)


def refuse(_: Library, reason: str) -> Reply:
    raise Failure(reason)


def call_raises(library: Library, steps: list[Step], name: str, message: str) -> Reply | None:
    from zsdl_raises import is_named

    try:
        actual = library.chain.follow(library.module, steps)
    except Failure:
        raise
    except BaseException as error:
        if not is_named(error, name, library.module):
            return {"message": f"expected {name}, but it raised {summary(error)}", "trace": trace(error)}
        if message and message not in str(error):
            return {
                "message": f"expected a message that holds {message!r}, but it raised {summary(error)}",
                "trace": trace(error),
            }
        return None
    return {"message": f"expected {name}, but it returned", **export(actual, 1 << 10)}


def encode_decode_roundtrip(
    library: Library, encoder: list[Step], decoder: list[Step], inputs: list[Any], originals: list[Any]
) -> Reply | None:
    """Takes the inputs twice, since an encoder may change the one that it is given."""
    encode, decode = resolve(library, encoder), resolve(library, decoder)
    return first_remark(
        judge(original, decode(encode(given)), about="the round trip") for given, original in zip(inputs, originals)
    )


def struct_roundtrip(library: Library, layout: str, cases: list[list[Any]]) -> Reply | None:
    pack, unpack = attribute(library.module, "pack"), attribute(library.module, "unpack")
    return first_remark(
        judge(values, unpack(layout, pack(layout, *values)), about="the round trip") for values in cases
    )


def sqlite_roundtrip(library: Library, setup: str | list[str], query: str, rows: list[list[Any]]) -> Reply | None:
    database = attribute(library.module, "connect")(":memory:")
    try:
        if isinstance(setup, str):
            database.executescript(setup)
        else:
            for statement in setup:
                database.execute(statement)
        return judge(rows, [list(row) for row in database.execute(query).fetchall()])
    finally:
        database.close()


def set_contains(library: Library, steps: list[Step], members: list[Any]) -> Reply | None:
    collection = resolve(library, steps)
    absent = [show(member) for member in members if member not in collection]
    return {"message": "it does not hold " + ", ".join(absent)} if absent else None


def new_hash(library: Library, algorithm: str, *data: bytes) -> Any:
    return attribute(library.module, "new")(algorithm, *data, usedforsecurity=False)


def hash_known_vector(library: Library, algorithm: str, data: bytes, digest: str) -> Reply | None:
    return judge(digest, new_hash(library, algorithm, data).hexdigest())


def hash_incremental(library: Library, algorithm: str, chunks: list[bytes], whole: bytes) -> Reply | None:
    state = new_hash(library, algorithm)
    for chunk in chunks:
        state.update(chunk)
    return judge(new_hash(library, algorithm, whole).hexdigest(), state.hexdigest(), about="updating by chunks")


def hash_object_attr(library: Library, algorithm: str, name: str, expected: Any, tolerance: float) -> Reply | None:
    return judge(expected, attribute(new_hash(library, algorithm), name), tolerance)


def hash_digest_consistency(library: Library, algorithm: str, data: bytes) -> Reply | None:
    state = new_hash(library, algorithm, data)
    digest = state.digest()
    return first_remark(
        [
            judge(digest.hex(), state.hexdigest(), about="hexdigest"),
            judge(len(digest), state.digest_size, about="digest_size"),
        ]
    )


def hash_copy_independence(library: Library, algorithm: str, initial: bytes, extra: bytes) -> Reply | None:
    original = new_hash(library, algorithm, initial)
    before = original.hexdigest()
    copy = original.copy()
    copy.update(extra)
    whole = new_hash(library, algorithm, initial + extra).hexdigest()
    return first_remark(
        [judge(before, original.hexdigest(), about="the original"), judge(whole, copy.hexdigest(), about="the copy")]
    )


def hash_api_equivalence(library: Library, algorithm: str, data: bytes) -> Reply | None:
    named = attribute(library.module, algorithm)(data)
    return judge(new_hash(library, algorithm, data).hexdigest(), named.hexdigest(), about=f"{algorithm}()")


def ask(library: Library, steps: list[Step]) -> Reply:
    try:
        return export(library.chain.follow(library.module, steps), MAX_ANSWER)
    except Failure:
        raise
    except Exception as error:
        return {**explain(error), "unbound" if has_wrong_arity(error) else "rejected": True}


def has_wrong_arity(error: Exception) -> bool:
    """Tells a call that never began from a function that refused its input."""
    message = show(error, str)
    complaints = (" takes ", " missing ", " expected ")
    counted = "argument" in message and "must be" not in message and any(word in message for word in complaints)
    return type(error) is TypeError and counted and not frames(error)


def symbols(library: Library, steps: list[Step]) -> Reply:
    from zsdl_symbols import public_names

    return {"symbols": public_names(resolve(library, steps))}
