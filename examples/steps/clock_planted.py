"""The same, with a planted bug: it takes a duration for a time of day."""

import clock

parse = clock.parse


def show(seconds: int) -> str:
    return clock.show(seconds % (24 * 3600))
