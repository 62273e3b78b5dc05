"""A body in HTTP/1.1's chunked transfer coding, after section 7.1 of RFC 9112.

Sizes are hexadecimal text, and must agree with the data that follows them.
"""

HEX = "0123456789abcdefABCDEF"
TOKEN = "!#$%&'*+-.^_`|~0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
FRAMING = ("content-length", "transfer-encoding", "trailer")

def decode(text):
    body, at, chunks = "", 0, 0
    while True:
        line, at = read_line(text, at, "size")
        size = chunk_size(line)
        if size == 0:
            break
        if at + size > len(text):
            reject("data.cut_short")
        data, at = text[at:at + size], at + size
        if text[at:at + 2] != "\r\n":
            reject("data.bare_newline" if text[at:at + 1] == "\n" else "data.longer_than_its_size")
        if "\r\n0\r\n" in data:
            mark("data.like_a_last_chunk")
        if not data:
            reject("dead.empty_chunk")
        body, at, chunks = body + data, at + 2, chunks + 1
    if chunks == 0:
        mark("body.empty")
    if chunks == 3 and len(body) > 16:
        mark("body.three_chunks")
    at = trailers(text, at)
    if at < len(text):
        reject("body.text_after")
    return body

def read_line(text, at, part):
    end = text.find("\n", at)
    if end < 0:
        reject(part + ".no_line_end")
    if end == at or text[end - 1] != "\r":
        reject(part + ".bare_newline")
    line = text[at:end - 1]
    if "\r" in line:
        reject(part + ".bare_return")
    return line, end + 1

def is_token(text):
    return text != "" and all([c in TOKEN for c in text.elems()])

def chunk_size(line):
    digits, has_extension, extensions = line.partition(";")
    if has_extension and digits != digits.rstrip(" \t"):
        unspecified("size.blank_before_extension")
        digits = digits.rstrip(" \t")
    if not digits:
        reject("size.missing")
    if digits.lower().startswith("0x"):
        reject("size.c_prefix")
    if digits[0] in "+-":
        reject("size.signed")
    if digits.strip(HEX):
        reject("size.not_hex")
    size = int(digits, 16)
    if size < 0:
        reject("dead.negative_size")
    if size >= 1 << 64:
        reject("size.beyond_64_bits")
    if len(digits) > 16:
        mark("size.long_but_small")
    if size > 9 and digits != digits.lower():
        mark("size.upper_case")
    if has_extension:
        for extension in extensions.split(";"):
            check_extension(extension)
    return size

def check_extension(text):
    name, has_value, value = text.partition("=")
    if not is_token(name):
        reject("extension.bad_name")
    if not has_value:
        return
    if not value.startswith('"'):
        if not is_token(value):
            reject("extension.bad_value")
    elif len(value) < 2 or not value.endswith('"'):
        reject("extension.unclosed_quote")
    else:
        mark("extension.quoted")
    if name == "":
        reject("dead.unnamed_extension")

def trailers(text, at):
    names = []
    while True:
        line, at = read_line(text, at, "trailer")
        if not line:
            return at
        if line[0] in " \t":
            reject("trailer.folded" if names else "trailer.starts_with_a_blank")
        name, has_colon, value = line.partition(":")
        if not has_colon:
            reject("trailer.no_colon")
        if name.endswith(" "):
            reject("trailer.blank_before_colon")
        if not is_token(name):
            reject("trailer.bad_name")
        if name.lower() in FRAMING:
            unspecified("trailer.framing_field")
        if name.lower() in names:
            mark("trailer.repeated")
        if "\x00" in value:
            reject("trailer.nul")
        if len(names) > 30:
            reject("dead.too_many_trailers")
        names.append(name.lower())
