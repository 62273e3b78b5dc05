"""Which documents TOML 1.1.0 allows, with a name for each way to break it.

The format is by Tom Preston-Werner, Pradyun Gedam and others: https://toml.io.
Each reader takes the text and a position, and returns the position after what
it read. Only keys are decoded, since no other value decides what is valid.
"""

END = ""
BLANK = (" ", "\t")
LINE_END = ("\n", "\r")
BYTE_ORDER_MARK = "\ufeff"

def parse(text):
    s = str(text)
    if type(text) == "bytes" and bytes(s) != text:
        # The spec declares a `str`, so no search can come here.
        reject("document.not_utf8")
    i = 0
    if s.startswith(BYTE_ORDER_MARK):
        unspecified("document.byte_order_mark")
        i = len(BYTE_ORDER_MARK)
    root = new_node("header")
    section = root
    while i < len(s):
        i = skip_blanks(s, i)
        c = at(s, i)
        if c == "[":
            section, i = header(s, i, root)
            i = end_of_line(s, i, "header")
        elif c == END or c == "#" or c in LINE_END:
            i = end_of_line(s, i, "nothing")
        else:
            i = end_of_line(s, key_value(s, i, section, "section"), "value")

# Characters, lines and comments

def at(s, i):
    return s[i] if i < len(s) else END

def is_digit(c):
    return c >= "0" and c <= "9"

def is_letter(c):
    return c >= "a" and c <= "z" or c >= "A" and c <= "Z"

def is_bare(c):
    return is_letter(c) or is_digit(c) or c == "_" or c == "-"

def is_control(c):
    return c != END and c < " " and c != "\t" or c == "\x7f"

def is_beyond_ascii(c):
    return c > "\x7f"

def digit_value(c):
    if is_digit(c):
        return ord(c) - ord("0")
    if c >= "a" and c <= "f":
        return ord(c) - ord("a") + 10
    if c >= "A" and c <= "F":
        return ord(c) - ord("A") + 10
    return None

def skip_blanks(s, i):
    while at(s, i) in BLANK:
        i += 1
    return i

def newline(s, i):
    if at(s, i) == "\n":
        return i + 1
    if at(s, i + 1) != "\n":
        reject("line.bare_carriage_return")
    mark("line.crlf")
    return i + 2

def comment(s, i):
    while at(s, i) != END and at(s, i) != "\n":
        c = s[i]
        if c == "\r":
            if at(s, i + 1) != "\n":
                reject("comment.bare_carriage_return")
            break
        elif c == "\x00":
            reject("comment.nul")
        elif c == "\x7f":
            reject("comment.delete")
        elif is_control(c):
            reject("comment.control_character")
        elif is_beyond_ascii(c):
            mark("comment.beyond_ascii")
        i += 1
    return i

def end_of_line(s, i, after):
    i = skip_blanks(s, i)
    if at(s, i) == "#":
        i = comment(s, i)
    c = at(s, i)
    if c == END:
        return i
    if c in LINE_END:
        return newline(s, i)
    if after == "header":
        if c == "]":
            reject("header.extra_closing_bracket")
        if c == "[":
            reject("header.two_on_one_line")
        reject("header.text_after")
    if c == ",":
        reject("pair.comma_after")
    if c == "=":
        reject("pair.second_equals_sign")
    if c == "]" or c == "}":
        reject("pair.stray_closing_bracket")
    if is_control(c):
        reject("pair.control_character_after")
    reject("pair.text_after")

def skip_gaps(s, i, within):
    """Skips the blanks, comments and line ends inside an array or an inline table."""
    while True:
        i = skip_blanks(s, i)
        if at(s, i) == "#":
            if within == "inline":
                mark("inline.comment", standard = ">=1.1")
            else:
                mark("array.comment")
            i = comment(s, i)
        elif at(s, i) in LINE_END:
            if within == "inline":
                mark("inline.line_break", standard = ">=1.1")
            else:
                mark("array.line_break")
            i = newline(s, i)
        else:
            return i

# Keys

def key(s, i):
    """Returns the parts of a key, and the position after the blanks that follow it."""
    parts = []
    while True:
        part, i = key_part(s, i, parts)
        parts.append(part)
        after = skip_blanks(s, i)
        if at(s, after) != ".":
            return parts, after
        start = skip_blanks(s, after + 1)
        if start > i + 1:
            mark("key.blanks_around_dot")
        i = start

def key_part(s, i, earlier):
    c = at(s, i)
    if c == '"' or c == "'":
        return quoted_key(s, i)
    start = i
    while is_bare(at(s, i)):
        i += 1
    if i > start:
        if is_beyond_ascii(at(s, i)):
            reject("key.bare_beyond_ascii")
        if at(s, i) == '"' or at(s, i) == "'":
            reject("key.quote_after_bare")
        if at(s, i) == "\\":
            reject("key.escape_in_bare")
        if earlier and earlier[-1].isdigit() and s[start:i].isdigit():
            mark("key.looks_like_a_float")
        return s[start:i], i
    if c == ".":
        if earlier:
            reject("key.two_dots")
        reject("key.leading_dot")
    if earlier:
        if c in LINE_END:
            reject("key.line_break_after_dot")
        reject("key.trailing_dot")
    if c == "=":
        reject("key.missing")
    if s.startswith(BYTE_ORDER_MARK, i):
        reject("key.byte_order_mark")
    if is_control(c):
        reject("key.control_character")
    if is_beyond_ascii(c):
        reject("key.starts_beyond_ascii")
    reject("key.starts_with_punctuation")

def quoted_key(s, i):
    if s.startswith('"""', i):
        reject("key.multiline_basic_string")
    if s.startswith("'''", i):
        reject("key.multiline_literal_string")
    name, i = basic_string(s, i) if s[i] == '"' else literal_string(s, i)
    if name == "":
        mark("key.empty_quoted")
    if "." in name:
        mark("key.quoted_dot")
    if is_bare(at(s, i)):
        reject("key.bare_after_quoted")
    return name, i

def key_value(s, i, table, within):
    parts, i = key(s, i)
    c = at(s, i)
    if c != "=":
        if c == END:
            reject("pair.ends_after_key")
        if c in LINE_END:
            reject("pair.line_break_before_equals")
        if c == "#":
            reject("pair.comment_before_equals")
        if c == ":":
            reject("pair.colon_for_equals")
        if is_bare(c):
            reject("pair.blank_inside_key")
        if within == "inline" and (c == "," or c == "}"):
            reject("inline.key_without_value")
        reject("pair.no_equals_sign")
    i = skip_blanks(s, i + 1)
    c = at(s, i)
    if c == END:
        reject("pair.ends_before_value")
    if c in LINE_END:
        reject("pair.line_break_before_value")
    if c == "#":
        reject("pair.comment_for_value")
    if within == "inline" and (c == "," or c == "}"):
        reject("inline.missing_value")
    kind, i = value(s, i)
    define_pair(table, parts, kind, within)
    return i

# Values

def value(s, i):
    """Returns "array", "inline" or "scalar", and the position after the value."""
    c = at(s, i)
    if c == "[":
        return "array", array(s, i)
    if c == "{":
        return "inline", inline_table(s, i)
    if s.startswith('"""', i):
        i = multiline_basic_string(s, i)
    elif s.startswith("'''", i):
        i = multiline_literal_string(s, i)
    elif c == '"':
        i = basic_string(s, i)[1]
    elif c == "'":
        i = literal_string(s, i)[1]
    elif is_letter(c):
        i = word(s, i)
    elif is_digit(c) or c == "+" or c == "-":
        i = number_or_date(s, i)
    elif c == ".":
        reject("float.no_integer_part")
    elif c == "_":
        reject("integer.leading_underscore")
    elif c == "=":
        reject("value.equals_sign")
    elif is_beyond_ascii(c):
        reject("value.starts_beyond_ascii")
    else:
        reject("value.starts_with_punctuation")
    return "scalar", i

def letters(s, i):
    start = i
    while is_letter(at(s, i)):
        i += 1
    return s[start:i], i

def word(s, i):
    name, i = letters(s, i)
    if name == "true":
        mark("boolean.true")
    elif name == "false":
        mark("boolean.false")
    elif name == "inf":
        mark("float.infinity")
    elif name == "nan":
        mark("float.not_a_number")
    elif name.lower() in ("true", "false"):
        reject("boolean.capital_letter")
    elif name.lower() in ("inf", "nan"):
        reject("float.special_capital_letter")
    elif name.lower() == "infinity":
        reject("float.infinity_spelt_out")
    elif name.startswith(("true", "false")):
        reject("boolean.letters_after")
    elif name in ("tru", "fals"):
        reject("boolean.cut_short")
    else:
        reject("value.unquoted_word")
    return i

# Strings

SHORT_ESCAPES = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r", '"': '"', "\\": "\\"}

def escape(s, i):
    """Reads from just after a backslash, and returns the character too."""
    c = at(s, i)
    if c in SHORT_ESCAPES:
        mark("escape.short")
        return SHORT_ESCAPES[c], i + 1
    if c == "e":
        mark("escape.e", standard = ">=1.1")
        return "\x1b", i + 1
    if c == "x":
        code = hex_digits(s, i + 1, 2)
        if code == None:
            reject("escape.x_needs_two_digits")
        mark("escape.x", standard = ">=1.1")
        return chr(code), i + 3
    if c == "u":
        code = hex_digits(s, i + 1, 4)
        if code == None:
            reject("escape.u_needs_four_digits")
        if code >= 0xd800 and code <= 0xdbff:
            reject("escape.u_high_surrogate")
        if code >= 0xdc00 and code <= 0xdfff:
            reject("escape.u_low_surrogate")
        if code == 0:
            mark("escape.u_nul")
        return chr(code), i + 5
    if c == "U":
        code = hex_digits(s, i + 1, 8)
        if code == None:
            reject("escape.long_u_needs_eight_digits")
        if code > 0x10ffff:
            reject("escape.long_u_beyond_unicode")
        if code >= 0xd800 and code <= 0xdfff:
            reject("escape.long_u_surrogate")
        if code > 0xffff:
            mark("escape.long_u_supplementary")
        return chr(code), i + 9
    if c == END:
        reject("escape.ends_after_backslash")
    if c == "'":
        reject("escape.apostrophe")
    if c == "/":
        reject("escape.slash")
    if is_digit(c):
        reject("escape.octal")
    reject("escape.reserved")

def hex_digits(s, i, count):
    code = 0
    for offset in range(count):
        digit = digit_value(at(s, i + offset))
        if digit == None:
            return None
        code = code * 16 + digit
    return code

def basic_string(s, i):
    text = ""
    i += 1
    while at(s, i) != '"':
        c = at(s, i)
        i += 1
        if c == END:
            reject("basic.unclosed")
        elif c == "\\":
            if at(s, i) in LINE_END:
                reject("basic.line_ending_backslash")
            if at(s, i) in BLANK:
                reject("basic.escaped_blank")
            c, i = escape(s, i)
        elif c == "\n":
            reject("basic.line_feed")
        elif c == "\r":
            reject("basic.carriage_return")
        elif c == "\x00":
            reject("basic.nul")
        elif c == "\x7f":
            reject("basic.delete")
        elif is_control(c):
            reject("basic.control_character")
        elif c == "\t":
            mark("basic.tab")
        elif is_beyond_ascii(c):
            mark("basic.beyond_ascii")
        text += c
    return text, i + 1

def literal_string(s, i):
    start = i + 1
    i = start
    while at(s, i) != "'":
        c = at(s, i)
        if c == END:
            reject("literal.unclosed")
        elif c == "\n":
            reject("literal.line_feed")
        elif c == "\r":
            reject("literal.carriage_return")
        elif c == "\x00":
            reject("literal.nul")
        elif c == "\x7f":
            reject("literal.delete")
        elif is_control(c):
            reject("literal.control_character")
        elif c == "\\":
            mark("literal.backslash")
        i += 1
    return s[start:i], i + 1

def run_of(s, i, c):
    count = 0
    while at(s, i + count) == c:
        count += 1
    return count

def multiline_basic_string(s, i):
    i += 3
    while True:
        c = at(s, i)
        if c == '"':
            quotes = run_of(s, i, c)
            if quotes > 5:
                reject("multiline_basic.three_quotes_inside")
            if quotes > 3:
                mark("multiline_basic.quotes_before_closing")
            if quotes >= 3:
                return i + quotes
            mark("multiline_basic.quotes_inside")
            i += quotes
            continue
        if c == "\\":
            i = multiline_escape(s, i + 1)
            continue
        if c == END:
            reject("multiline_basic.unclosed")
        elif c == "\r":
            if at(s, i + 1) != "\n":
                reject("multiline_basic.bare_carriage_return")
            mark("multiline_basic.crlf")
        elif c == "\x00":
            reject("multiline_basic.nul")
        elif c == "\x7f":
            reject("multiline_basic.delete")
        elif c != "\n" and is_control(c):
            reject("multiline_basic.control_character")
        i += 1

def multiline_escape(s, i):
    after = skip_blanks(s, i)
    if at(s, after) in LINE_END:
        if after > i:
            mark("multiline_basic.blanks_after_line_ending_backslash")
        else:
            mark("multiline_basic.line_ending_backslash")
        return after
    if after > i:
        reject("multiline_basic.text_after_line_ending_backslash")
    return escape(s, i)[1]

def multiline_literal_string(s, i):
    i += 3
    while True:
        c = at(s, i)
        if c == "'":
            quotes = run_of(s, i, c)
            if quotes > 5:
                reject("multiline_literal.three_quotes_inside")
            if quotes > 3:
                mark("multiline_literal.quotes_before_closing")
            if quotes >= 3:
                return i + quotes
            mark("multiline_literal.quotes_inside")
            i += quotes
            continue
        if c == END:
            reject("multiline_literal.unclosed")
        elif c == "\r":
            if at(s, i + 1) != "\n":
                reject("multiline_literal.bare_carriage_return")
        elif c == "\x00":
            reject("multiline_literal.nul")
        elif c == "\x7f":
            reject("multiline_literal.delete")
        elif c != "\n" and is_control(c):
            reject("multiline_literal.control_character")
        i += 1

# Numbers

LARGEST_INTEGER = (1 << 63) - 1

def count_digits(s, i):
    count = 0
    while is_digit(at(s, i + count)):
        count += 1
    return count

def number_or_date(s, i):
    digits = count_digits(s, i)
    if digits > 0 and at(s, i + digits) == "-":
        return date_time(s, i, digits)
    if digits > 0 and at(s, i + digits) == ":":
        return local_time(s, i)
    sign = ""
    if digits == 0:
        sign = s[i]
        i += 1
        if not is_digit(at(s, i)):
            return after_sign(s, i)
    if s[i] == "0":
        c = at(s, i + 1)
        if c == "x" or c == "o" or c == "b":
            if sign == "+":
                reject("integer.plus_before_prefix")
            if sign == "-":
                reject("integer.minus_before_prefix")
            return prefixed_integer(s, i + 2, {"x": 16, "o": 8, "b": 2}[c])
        if c == "X" or c == "O" or c == "B":
            reject("integer.capital_prefix")
    return decimal(s, i, sign)

def after_sign(s, i):
    c = at(s, i)
    name, end = letters(s, i)
    if name == "inf":
        mark("float.signed_infinity")
    elif name == "nan":
        mark("float.signed_not_a_number")
    elif name:
        reject("number.sign_before_word")
    elif c == "+" or c == "-":
        reject("number.two_signs")
    elif c == ".":
        reject("float.sign_before_point")
    elif c == "_":
        reject("number.underscore_after_sign")
    elif c in BLANK:
        reject("number.blank_after_sign")
    else:
        reject("number.sign_alone")
    return end

def digit_run(s, i, base):
    """Reads digits and the underscores between them: (value, count, position after)."""
    total, count = 0, 0
    while True:
        step = 1 if count > 0 and at(s, i) == "_" else 0
        digit = digit_value(at(s, i + step))
        if digit == None or digit >= base:
            return total, count, i
        total, count, i = total * base + digit, count + 1, i + step + 1

def prefixed_integer(s, i, base):
    if at(s, i) == "_":
        reject("integer.underscore_after_prefix")
    if at(s, i) == "+" or at(s, i) == "-":
        reject("integer.sign_after_prefix")
    total, count, i = digit_run(s, i, base)
    c = at(s, i)
    if base == 2 and is_digit(c):
        reject("binary.digit_too_large")
    if base == 8 and is_digit(c):
        reject("octal.digit_too_large")
    if base == 16 and is_letter(c):
        reject("hex.letter_past_f")
    if count == 0:
        if base == 2:
            reject("binary.no_digits")
        if base == 8:
            reject("octal.no_digits")
        reject("hex.no_digits")
    if c == "_":
        if at(s, i + 1) == "_":
            reject("integer.prefixed_two_underscores")
        reject("integer.prefixed_trailing_underscore")
    if c == ".":
        reject("integer.prefixed_fraction")
    if total > LARGEST_INTEGER:
        if base == 16:
            unspecified("hex.beyond_64_bits")
        else:
            unspecified("integer.octal_or_binary_beyond_64_bits")
    return i

def decimal(s, start, sign):
    total, count, i = digit_run(s, start, 10)
    c = at(s, i)
    is_float = c == "." or c == "e" or c == "E"
    if s[start] == "0" and count > 1:
        if is_float:
            reject("float.leading_zero")
        if sign:
            reject("integer.signed_leading_zero")
        if s[start + 1] == "_":
            reject("integer.underscore_after_leading_zero")
        reject("integer.leading_zero")
    if c == "_":
        following = at(s, i + 1)
        if following == "_":
            reject("integer.two_underscores")
        if following == ".":
            reject("float.underscore_before_point")
        if following == "e" or following == "E":
            reject("float.underscore_before_exponent")
        reject("integer.trailing_underscore")
    if is_float:
        return float_rest(s, i, count)
    if is_letter(c):
        reject("integer.letter_after")
    if sign == "-":
        if total == 0:
            mark("integer.minus_zero")
        elif total > LARGEST_INTEGER + 1:
            unspecified("integer.below_64_bits")
        elif total == LARGEST_INTEGER + 1:
            unspecified("integer.least_of_64_bits")
    elif total > LARGEST_INTEGER:
        unspecified("integer.beyond_64_bits")
    elif total == LARGEST_INTEGER:
        unspecified("integer.greatest_of_64_bits")
    if total >= 1 << 53:
        # 64 bits are only recommended, and some parsers hold integers in a binary64.
        unspecified("integer.beyond_53_bits")
    return i

def float_rest(s, i, whole_digits):
    if s[i] == ".":
        i = fraction(s, i + 1)
    if at(s, i) == "e" or at(s, i) == "E":
        i = exponent(s, i + 1, whole_digits)
    if is_letter(at(s, i)):
        reject("float.letter_after")
    return i

def fraction(s, i):
    c = at(s, i)
    if c == "_":
        reject("float.underscore_after_point")
    if c == ".":
        reject("float.two_points_together")
    if c == "e" or c == "E":
        reject("float.exponent_after_point")
    if not is_digit(c):
        reject("float.no_fraction")
    i = digit_run(s, i, 10)[2]
    if at(s, i) == "_":
        if at(s, i + 1) == "_":
            reject("float.fraction_two_underscores")
        reject("float.fraction_trailing_underscore")
    if at(s, i) == ".":
        reject("float.second_point")
    return i

def exponent(s, i, whole_digits):
    negative = at(s, i) == "-"
    if negative or at(s, i) == "+":
        i += 1
        if at(s, i) == "+" or at(s, i) == "-":
            reject("float.exponent_two_signs")
        if not is_digit(at(s, i)):
            reject("float.exponent_sign_alone")
    if at(s, i) == "_":
        reject("float.exponent_leading_underscore")
    power, count, end = digit_run(s, i, 10)
    c = at(s, end)
    if count == 0:
        reject("float.no_exponent")
    if c == "_":
        reject("float.exponent_trailing_underscore")
    if c == ".":
        reject("float.point_in_exponent")
    if c == "e" or c == "E":
        reject("float.second_exponent")
    if count > 1 and s[i] == "0":
        mark("float.exponent_leading_zero")
    if negative and power > 323:
        unspecified("float.below_binary64")
    if not negative and power + whole_digits > 308:
        unspecified("float.beyond_binary64")
    return end

# Dates and times

def two_digits(s, i):
    return int(s[i:i + 2])

def date_time(s, i, year_digits):
    if year_digits < 4:
        reject("date.year_too_short")
    if year_digits > 4:
        reject("date.year_too_long")
    digits = count_digits(s, i + 5)
    if digits < 2:
        reject("date.month_too_short")
    if digits > 2:
        reject("date.month_too_long")
    if at(s, i + 7) != "-":
        reject("date.no_day")
    digits = count_digits(s, i + 8)
    if digits < 2:
        reject("date.day_too_short")
    if digits > 2:
        reject("date.day_too_long")
    check_day(int(s[i:i + 4]), two_digits(s, i + 5), two_digits(s, i + 8))
    i += 10
    c = at(s, i)
    if c == "t":
        mark("datetime.small_t")
    elif c == " " and is_digit(at(s, i + 1)):
        mark("datetime.blank_for_t")
    elif c == "Z" or c == "z" or c == "+" or c == "-":
        reject("date.offset_without_time")
    elif c != "T":
        if is_letter(c):
            reject("date.letter_after")
        mark("date.local")
        return i
    if not is_digit(at(s, i + 1)):
        reject("datetime.no_time_after_t")
    return offset(s, time(s, i + 1))

def check_day(year, month, day):
    if month == 0:
        reject("date.month_zero")
    if month > 12:
        reject("date.month_past_12")
    if day == 0:
        reject("date.day_zero")
    if day > 31:
        reject("date.day_past_31")
    if day == 31 and month in (4, 6, 9, 11):
        reject("date.day_31_of_30")
    if month == 2 and day > 29:
        reject("date.february_past_29")
    if month == 2 and day == 29:
        if year % 4 != 0:
            reject("date.leap_day_of_common_year")
        if year % 400 == 0:
            mark("date.leap_day_of_fourth_century")
        elif year % 100 == 0:
            reject("date.leap_day_of_common_century")
        else:
            mark("date.leap_day")
    if year == 0:
        mark("date.year_zero")

def time(s, i):
    digits = count_digits(s, i)
    if digits < 2:
        reject("time.hour_too_short")
    if digits > 2:
        reject("time.hour_too_long")
    if at(s, i + 2) != ":":
        reject("time.no_minute")
    digits = count_digits(s, i + 3)
    if digits < 2:
        reject("time.minute_too_short")
    if digits > 2:
        reject("time.minute_too_long")
    if two_digits(s, i) == 24:
        reject("time.hour_24")
    if two_digits(s, i) > 24:
        reject("time.hour_past_24")
    if two_digits(s, i + 3) > 59:
        reject("time.minute_past_59")
    if at(s, i + 5) == ":":
        return seconds(s, i + 6)
    if at(s, i + 5) == ".":
        reject("time.fraction_without_second")
    mark("time.no_second", standard = ">=1.1")
    return i + 5

def seconds(s, i):
    digits = count_digits(s, i)
    if digits < 2:
        reject("time.second_too_short")
    if digits > 2:
        reject("time.second_too_long")
    if two_digits(s, i) > 60:
        reject("time.second_past_60")
    if two_digits(s, i) == 60:
        # Whether this minute had a leap second is not for a grammar to know.
        unspecified("time.leap_second")
    if at(s, i + 2) != ".":
        return i + 2
    digits = count_digits(s, i + 3)
    if digits == 0:
        reject("time.empty_fraction")
    if digits > 9:
        mark("time.fraction_past_nanoseconds")
    if at(s, i + 3 + digits) == ".":
        reject("time.second_point")
    return i + 3 + digits

def local_time(s, i):
    i = time(s, i)
    if at(s, i) in ("Z", "z", "+", "-"):
        reject("time.offset_without_date")
    return i

def offset(s, i):
    c = at(s, i)
    if c == "Z" or c == "z":
        if c == "z":
            mark("offset.small_z")
        if at(s, i + 1) == "+" or at(s, i + 1) == "-":
            reject("offset.number_after_z")
        return i + 1
    if c != "+" and c != "-":
        mark("datetime.local")
        return i
    digits = count_digits(s, i + 1)
    if digits < 2:
        reject("offset.hour_too_short")
    if digits == 4:
        reject("offset.no_colon")
    if digits > 2:
        reject("offset.hour_too_long")
    if at(s, i + 3) != ":":
        reject("offset.no_minute")
    digits = count_digits(s, i + 4)
    if digits < 2:
        reject("offset.minute_too_short")
    if digits > 2:
        reject("offset.minute_too_long")
    if two_digits(s, i + 1) > 23:
        reject("offset.hour_past_23")
    if two_digits(s, i + 4) > 59:
        reject("offset.minute_past_59")
    if at(s, i + 6) == ":":
        reject("offset.has_second")
    mark("offset.number")
    return i + 6

# Arrays and inline tables

def array(s, i):
    kinds = []
    i = skip_gaps(s, i + 1, "array")
    while at(s, i) != "]":
        c = at(s, i)
        if c == END:
            if kinds:
                reject("array.ends_after_comma")
            reject("array.ends_after_opening")
        if c == ",":
            if kinds:
                reject("array.two_commas")
            reject("array.leading_comma")
        kind, i = value(s, i)
        if kinds and kind != kinds[-1]:
            mark("array.mixed")
        kinds.append(kind)
        i = skip_gaps(s, i, "array")
        c = at(s, i)
        if c == ",":
            i = skip_gaps(s, i + 1, "array")
            if at(s, i) == "]":
                mark("array.trailing_comma")
        elif c == END:
            reject("array.ends_after_value")
        elif c == "}":
            reject("array.closed_by_brace")
        elif c == "=":
            reject("array.pair_inside")
        elif c != "]":
            reject("array.no_comma")
    return i + 1

def inline_table(s, i):
    table = new_node("header")
    i = skip_gaps(s, i + 1, "inline")
    while at(s, i) != "}":
        c = at(s, i)
        if c == END:
            if table["keys"]:
                reject("inline.ends_after_comma")
            reject("inline.ends_after_opening")
        if c == ",":
            if table["keys"]:
                reject("inline.two_commas")
            reject("inline.leading_comma")
        if c == "[":
            reject("inline.header_inside")
        i = skip_gaps(s, key_value(s, i, table, "inline"), "inline")
        c = at(s, i)
        if c == ",":
            i = skip_gaps(s, i + 1, "inline")
            if at(s, i) == "}":
                mark("inline.trailing_comma", standard = ">=1.1")
        elif c == END:
            reject("inline.ends_after_value")
        elif c == "]":
            reject("inline.closed_by_bracket")
        elif c != "}":
            reject("inline.no_comma")
    return i + 1

# Headers

def header(s, i, root):
    """Returns the table that the header opens, and the position after it."""
    is_array = at(s, i + 1) == "["
    i = skip_blanks(s, i + (2 if is_array else 1))
    c = at(s, i)
    if c == "]":
        if is_array:
            reject("array_header.empty")
        reject("header.empty")
    if c == "[":
        if is_array:
            reject("array_header.third_bracket")
        reject("array_header.blank_between_opening_brackets")
    if c == END or c in LINE_END:
        reject("header.ends_before_key")
    parts, i = key(s, i)
    c = at(s, i)
    if c != "]":
        if c == END:
            reject("header.unclosed")
        if c in LINE_END:
            reject("header.line_break_inside")
        if c == "#":
            reject("header.comment_inside")
        if c == "=":
            reject("header.pair_inside")
        reject("header.text_after_key")
    if not is_array:
        return define_table(descend(root, parts[:-1]), parts[-1]), i + 1
    if at(s, i + 1) != "]":
        if at(s, skip_blanks(s, i + 1)) == "]":
            reject("array_header.blank_between_closing_brackets")
        reject("array_header.one_closing_bracket")
    return define_element(descend(root, parts[:-1]), parts[-1]), i + 2

# What may be defined where
#
# A node's kind is how it came to be: "scalar", "array" or "inline" as a value;
# "dotted" by a dotted key; "header" by its own header; "implied" by the header
# of a table inside it; "tables" by [[headers]], when its keys are those of the
# last element.

def new_node(kind):
    return {"kind": kind, "keys": {}}

def add_node(table, name, kind):
    table["keys"][name] = new_node(kind)
    return table["keys"][name]

def descend(table, parts):
    for name in parts:
        table = table["keys"].get(name) or add_node(table, name, "implied")
        kind = table["kind"]
        if kind == "scalar":
            reject("redefine.header_through_scalar")
        elif kind == "array":
            reject("redefine.header_through_array")
        elif kind == "inline":
            reject("redefine.header_through_inline_table")
        elif kind == "dotted":
            mark("table.inside_dotted_table")
        elif kind == "tables":
            mark("table.inside_last_element")
    return table

def define_table(parent, name):
    if name not in parent["keys"]:
        return add_node(parent, name, "header")
    table = parent["keys"][name]
    kind = table["kind"]
    if kind == "header":
        reject("redefine.header_twice")
    if kind == "dotted":
        reject("redefine.header_of_dotted_table")
    if kind == "tables":
        reject("redefine.header_of_array_of_tables")
    if kind == "inline":
        reject("redefine.header_of_inline_table")
    if kind == "array":
        reject("redefine.header_of_array")
    if kind == "scalar":
        reject("redefine.header_of_scalar")
    mark("table.defined_after_its_child")
    table["kind"] = "header"
    return table

def define_element(parent, name):
    if name in parent["keys"]:
        kind = parent["keys"][name]["kind"]
        if kind == "header":
            reject("redefine.array_header_of_table")
        if kind == "implied":
            reject("redefine.array_header_of_implied_table")
        if kind == "dotted":
            reject("redefine.array_header_of_dotted_table")
        if kind == "inline":
            reject("redefine.array_header_of_inline_table")
        if kind == "array":
            reject("redefine.array_header_of_array")
        if kind == "scalar":
            reject("redefine.array_header_of_scalar")
        mark("table.further_element")
    return add_node(parent, name, "tables")

def define_pair(table, parts, kind, within):
    for name in parts[:-1]:
        if name in table["keys"]:
            table = table["keys"][name]
            extend(table, within)
        else:
            table = add_node(table, name, "dotted")
    if parts[-1] in table["keys"]:
        refuse_pair(table["keys"][parts[-1]]["kind"], within)
    add_node(table, parts[-1], kind)

def extend(table, within):
    kind = table["kind"]
    if within == "inline":
        if kind == "inline":
            reject("redefine.inline_dotted_through_inline_table")
        if kind != "dotted":
            reject("redefine.inline_dotted_through_value")
    if kind == "scalar":
        reject("redefine.dotted_through_scalar")
    if kind == "array":
        reject("redefine.dotted_through_array")
    if kind == "inline":
        reject("redefine.dotted_through_inline_table")
    if kind == "header":
        reject("redefine.dotted_through_header_table")
    if kind == "tables":
        reject("redefine.dotted_through_array_of_tables")
    if kind == "implied":
        # The standard lets only a header define such a table later, and does not forbid this.
        unspecified("table.dotted_through_implied_table")
        table["kind"] = "dotted"
    else:
        mark("table.dotted_twice")

def refuse_pair(kind, within):
    if within == "inline":
        if kind == "dotted":
            reject("redefine.inline_key_of_dotted_table")
        reject("redefine.inline_key_twice")
    if kind == "dotted":
        reject("redefine.key_of_dotted_table")
    if kind == "header":
        reject("redefine.key_of_header_table")
    if kind == "implied":
        reject("redefine.key_of_implied_table")
    if kind == "tables":
        reject("redefine.key_of_array_of_tables")
    if kind == "inline":
        reject("redefine.key_of_inline_table")
    reject("redefine.key_twice")
