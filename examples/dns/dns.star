"""DNS messages, after RFC 1035 by Paul Mockapetris, with the OPT record of EDNS.

A binary format: counts and lengths must agree with what follows them.
"""

HEADER_SIZE = 12
A, NS, CNAME, SOA, MX, TXT, AAAA, OPT, ANY = 1, 2, 5, 6, 15, 16, 28, 41, 255
INTERNET = 1

def parse(message):
    data = list(message.elems())
    if len(data) < HEADER_SIZE:
        reject("header.cut_short")
    check_flags(data)
    counts = [u16(data, at) for at in (4, 6, 8, 10)]
    if counts[0] > 1:
        unspecified("header.several_questions")
    at = HEADER_SIZE
    for _ in range(counts[0]):
        at = question(data, at)
    options = 0
    for section in (1, 2, 3):
        for _ in range(counts[section]):
            kind, at = record(data, at, section == 3)
            options += int(kind == OPT)
            if options > 1:
                reject("opt.twice")
    if at < len(data):
        reject("message.bytes_left_over")
    return counts

def u16(data, at):
    return data[at] * 256 + data[at + 1]

def check_flags(data):
    is_response, opcode = data[2] >> 7, (data[2] >> 3) & 15
    if opcode > 2:
        reject("header.unknown_opcode")
    if data[2] & 2:
        unspecified("header.truncated")
    if data[3] & 0x40:
        reject("header.reserved_bit")
    code = data[3] & 15
    if code and not is_response:
        reject("header.error_in_a_query")
    if code == 3:
        mark("header.no_such_name")

def name(data, at):
    """Returns the position after the name as it is written here."""
    end, start, jumps = None, at, 0
    while True:
        if at >= len(data):
            reject("name.cut_short")
        size = data[at]
        if size == 0:
            return end or at + 1
        if size >= 0xc0:
            if at + 1 >= len(data):
                reject("pointer.cut_short")
            target = (size - 0xc0) * 256 + data[at + 1]
            if target < HEADER_SIZE:
                reject("pointer.into_the_header")
            if target == at:
                reject("pointer.to_itself")
            if target > at:
                reject("pointer.forwards")
            if target >= start:
                reject("pointer.loop")
            jumps += 1
            mark("pointer.followed" if jumps == 1 else "pointer.chained")
            end, start, at = end or at + 2, target, target
        elif size > 63:
            reject("label.reserved_type")
        else:
            label(data, at + 1, size)
            at += 1 + size

def label(data, at, size):
    if at + size > len(data):
        reject("label.cut_short")
    if size == 1 and data[at] == ord("*"):
        mark("label.wildcard")
    if ord(".") in data[at:at + size]:
        unspecified("label.holds_a_dot")

def question(data, at):
    at = name(data, at)
    if at + 4 > len(data):
        reject("question.cut_short")
    if u16(data, at) == OPT:
        reject("question.for_opt")
    if u16(data, at) == ANY:
        mark("question.for_any")
    if u16(data, at + 2) == 0:
        reject("question.class_zero")
    return at + 4

def record(data, start, is_additional):
    at = name(data, start)
    if at + 10 > len(data):
        reject("record.cut_short")
    kind, body = u16(data, at), at + 10
    end = body + u16(data, at + 8)
    if end > len(data):
        reject("record.data_cut_short")
    if kind == OPT:
        if not is_additional:
            reject("opt.outside_additional")
        if data[start] != 0:
            reject("opt.has_a_name")
        options(data, at, end)
    elif kind == ANY:
        reject("record.of_a_question_type")
    else:
        if data[at + 4] >= 0x80:
            unspecified("record.negative_lifetime")
        if u16(data, at + 2) == INTERNET:
            contents(data, kind, body, end)
    return kind, end

def contents(data, kind, at, end):
    if kind == A:
        exactly(at + 4, end, "a")
    elif kind == AAAA:
        exactly(at + 16, end, "aaaa")
    elif kind in (NS, CNAME):
        exactly(name(data, at), end, "host")
    elif kind == MX:
        exactly(name(data, at + 2), end, "mx")
    elif kind == SOA:
        exactly(name(data, name(data, at)) + 20, end, "soa")
    elif kind == TXT:
        if at == end:
            reject("txt.empty")
        while at < end:
            at += 1 + data[at]
        if at > end:
            reject("txt.string_too_long")
        mark("txt.whole")

def exactly(read_to, end, kind):
    if read_to > end:
        reject(kind + ".too_short")
    if read_to < end:
        reject(kind + ".too_long")
    mark(kind + ".whole")

def options(data, at, end):
    if u16(data, at + 2) < 512:
        mark("opt.small_payload")
    if data[at + 5] != 0:
        reject("opt.unknown_version")
    at += 10
    while at < end:
        if at + 4 > end:
            reject("option.cut_short")
        code, size = u16(data, at), u16(data, at + 2)
        at += 4 + size
        if at > end:
            reject("option.data_cut_short")
        if code == 10 and size < 8:
            reject("option.cookie_too_short")
        if code == 10:
            mark("option.cookie")
