"""URI references, after the grammar of RFC 3986 by Berners-Lee, Fielding and Masinter.

Unlike the TOML model, it cuts the text at its delimiters and then checks each part.
"""

LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
DIGITS = "0123456789"
HEX = DIGITS + "abcdefABCDEF"
UNRESERVED = LETTERS + DIGITS + "-._~"
SUB_DELIMITERS = "!$&'()*+,;="
PLAIN = UNRESERVED + SUB_DELIMITERS

def parse(text):
    rest, has_fragment, fragment = text.partition("#")
    rest, has_query, query = rest.partition("?")
    scheme = None
    if ":" in rest.partition("/")[0]:
        scheme, _, rest = rest.partition(":")
        check_scheme(scheme)
    else:
        mark("reference.relative")
    authority = None
    if rest.startswith("//"):
        written, slash, tail = rest[2:].partition("/")
        authority, rest = read_authority(written, scheme), slash + tail
    check_path(rest)
    if has_query:
        check_characters(query, PLAIN + ":@/?", "query")
    if has_fragment:
        if "#" in fragment:
            reject("fragment.second_number_sign")
        check_characters(fragment, PLAIN + ":@/?", "fragment")
    return {
        "scheme": scheme,
        "authority": authority,
        "path": rest,
        "query": query if has_query else None,
        "fragment": fragment if has_fragment else None,
    }

def consists_of(text, alphabet):
    return text != "" and text.lstrip(alphabet) == ""

def check_scheme(scheme):
    if not scheme:
        reject("scheme.empty")
    if scheme[0] not in LETTERS:
        reject("scheme.starts_with_no_letter")
    if not consists_of(scheme, LETTERS + DIGITS + "+-."):
        reject("scheme.bad_character")
    if scheme != scheme.lower():
        mark("scheme.upper_case")

def check_characters(text, allowed, part):
    i = 0
    while i < len(text):
        c = text[i]
        if c == "%":
            digits = text[i + 1:i + 3]
            if len(digits) < 2:
                reject(part + ".escape_cut_short")
            if not consists_of(digits, HEX):
                reject(part + ".escape_not_hex")
            byte = int(digits, 16)
            if byte == 0:
                unspecified(part + ".escaped_nul")
            elif byte < 128 and chr(byte) in UNRESERVED:
                mark(part + ".needless_escape")
            i += 2
        elif c > "\x7f":
            reject(part + ".beyond_ascii")
        elif c not in allowed:
            reject(part + ".bad_character")
        i += 1

def check_path(path):
    check_characters(path, PLAIN + ":@/", "path")
    if not path.startswith("/"):
        return
    depth = 0
    for segment in path[1:].split("/"):
        if segment == "..":
            mark("path.above_the_root" if depth == 0 else "path.parent_segment")
            depth = max(depth - 1, 0)
        elif segment == ".":
            mark("path.dot_segment")
        elif segment.lower() == "%2e%2e":
            unspecified("path.escaped_parent_segment")
        else:
            depth += 1

def read_authority(text, scheme):
    user, has_user, address = text.rpartition("@")
    if "@" in user:
        reject("user.second_at_sign")
    check_characters(user, PLAIN + ":", "user")
    if user.partition(":")[2]:
        unspecified("user.password")
    if address.startswith("["):
        host, closed, after = address[1:].partition("]")
        if not closed:
            reject("literal.unclosed")
        if after and after[0] != ":":
            reject("literal.text_after")
        check_literal(host)
        port = after[1:]
    else:
        host, _, port = address.partition(":")
        check_name(host)
    if not host and has_user:
        mark("host.empty_after_user")
    return {"user": user if has_user else None, "host": host, "port": read_port(port, scheme)}

def read_port(port, scheme):
    if not port:
        return None
    if not consists_of(port, DIGITS):
        reject("port.not_digits")
    number = int(port, 10)
    if number > 65535:
        unspecified("port.beyond_16_bits")
    if scheme == "http" and number == 80:
        mark("port.default_of_http")
    if scheme == "https" and number == 443:
        mark("port.default_of_https")
    return number

def check_name(host):
    check_characters(host, PLAIN, "host")
    if len(host) > 63 and "." not in host:
        unspecified("host.label_too_long_for_dns")
    parts = host.split(".")
    if len(parts) != 4 or not all([consists_of(part, DIGITS) for part in parts]):
        return
    if any([int(part, 10) > 255 for part in parts]):
        unspecified("host.like_ipv4_out_of_range")
    elif any([len(part) > 1 and part[0] == "0" for part in parts]):
        unspecified("host.like_ipv4_with_leading_zero")
    else:
        mark("host.ipv4")

def check_literal(text):
    if not text:
        reject("literal.empty")
    if text[0] in "vV":
        check_future_address(text[1:])
    elif "%" in text:
        reject("ipv6.zone")
    else:
        check_ipv6(text)

def check_future_address(text):
    version, dot, address = text.partition(".")
    if not consists_of(version, HEX):
        reject("future.bad_version")
    if not dot or not address:
        reject("future.no_address")
    if not consists_of(address, PLAIN + ":"):
        reject("future.bad_character")
    mark("future.address")

def check_ipv6(text):
    before, elided, after = text.partition("::")
    if after.startswith(":"):
        reject("ipv6.three_colons")
    if "::" in after:
        reject("ipv6.elided_twice")
    groups = count_groups(before, not elided) + count_groups(after, True)
    if elided and groups > 7:
        reject("ipv6.nothing_left_to_elide")
    elif elided:
        mark("ipv6.one_group_elided" if groups == 7 else "ipv6.elided")
    elif groups < 8:
        reject("ipv6.too_few_groups")
    elif groups > 8:
        reject("ipv6.too_many_groups")
    else:
        mark("ipv6.in_full")

def count_groups(text, is_last):
    groups = text.split(":") if text else []
    for i, group in enumerate(groups):
        if "." in group:
            if not is_last or i < len(groups) - 1:
                reject("ipv6.ipv4_not_last")
            check_embedded_ipv4(group)
            return len(groups) + 1
        if not group:
            reject("ipv6.lone_colon_at_an_end")
        if not consists_of(group, HEX):
            reject("ipv6.group_not_hex")
        if len(group) > 4:
            reject("ipv6.group_too_long")
    return len(groups)

def check_embedded_ipv4(text):
    octets = text.split(".")
    if len(octets) < 4:
        reject("ipv4.too_few_octets")
    if len(octets) > 4:
        reject("ipv4.too_many_octets")
    for octet in octets:
        if not consists_of(octet, DIGITS):
            reject("ipv4.octet_not_digits")
        if len(octet) > 1 and octet[0] == "0":
            reject("ipv4.leading_zero")
        if int(octet, 10) > 255:
            reject("ipv4.octet_out_of_range")
    mark("ipv4.inside_ipv6")
