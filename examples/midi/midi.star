"""A Standard MIDI File: a header chunk, and tracks of timed events."""

def parse(data):
    """Returns how many events each track has."""
    if not data.startswith(b"MThd"):
        reject("header.magic")
    if len(data) < 14:
        reject("header.short")
    if number(data, 4, 4) != 6:
        reject("header.length")
    form, count, division = number(data, 8, 2), number(data, 10, 2), number(data, 12, 2)
    if form > 2:
        reject("header.format")
    if count == 0 or form == 0 and count > 1:
        reject("header.track_count")
    if division > 0xffff:
        reject("dead.division_range")
    if division == 0:
        reject("header.no_ticks")
    if division & 0x8000:
        if 256 - (division >> 8) not in (24, 25, 29, 30):
            reject("header.frame_rate")
        mark("header.frames")
    tracks, i = [], 14
    while i < len(data):
        if i + 8 > len(data):
            reject("chunk.short_header")
        end = i + 8 + number(data, i + 4, 4)
        if end > len(data):
            reject("chunk.short_body")
        if data[i:i + 4] == b"MTrk":
            tracks.append(track(list(data[i + 8:end].elems())))
        else:
            unspecified("chunk.alien")
        i = end
    if len(tracks) != count:
        reject("tracks.missing" if len(tracks) < count else "tracks.extra")
    if count == 2:
        mark("tracks.two")
    return tracks

def number(data, start, width):
    n = 0
    for k in range(width):
        n = n << 8 | ord(data[start + k])
    return n

def quantity(body, i):
    """Reads a number of up to four bytes, seven bits in each."""
    n = 0
    for k in range(4):
        if i + k >= len(body):
            reject("quantity.short")
        n = n * 128 + body[i + k] % 128
        if body[i + k] < 128:
            if n >= 1 << 28:
                reject("dead.quantity_range")
            return n, i + k + 1
    reject("quantity.long")

def track(body):
    i, status, events, sounding = 0, 0, 0, []
    while i < len(body):
        _, i = quantity(body, i)
        if i == len(body):
            reject("event.missing")
        events += 1
        if body[i] == 0xff:
            ended, i = meta(body, i + 1)
            status = 0
            if ended:
                if i < len(body):
                    reject("track.after_end")
                if sounding:
                    unspecified("track.note_left_on")
                return events
            continue
        if body[i] >= 0xf0:
            reject("event.system")
        if body[i] >= 0x80:
            status, i = body[i], i + 1
        elif status == 0:
            reject("event.no_running_status")
        else:
            mark("event.running_status")
        kind = status >> 4
        if kind < 8:
            reject("dead.data_as_status")
        size = 1 if kind in (0xc, 0xd) else 2
        values = body[i:i + size]
        if len(values) < size:
            reject("event.short")
        if max(values) > 127:
            reject("event.data_byte")
        note = (status & 15, values[0])
        if kind == 9 and values[1] > 0:
            sounding.append(note)
        elif kind in (8, 9) and note in sounding:
            mark("event.note_ends")
            sounding.remove(note)
        i += size
    if events < 0:
        reject("dead.negative_count")
    reject("track.no_end")

def meta(body, i):
    if i == len(body):
        reject("meta.no_type")
    kind = body[i]
    length, start = quantity(body, i + 1)
    if start + length > len(body):
        reject("meta.short")
    if kind == 0x2f and length != 0:
        reject("meta.end_with_data")
    if kind == 0x51:
        if length != 3:
            reject("meta.tempo_length")
        if body[start] << 16 | body[start + 1] << 8 | body[start + 2] == 500000:
            mark("meta.default_tempo")
    return kind == 0x2f, start + length
