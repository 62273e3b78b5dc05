"""IMP, the small imperative language of Glynn Winskel's "The Formal Semantics of
Programming Languages", with division added.

    command    = simple { ";" simple }
    simple     = "skip" | name ":=" sum | "(" command ")"
               | "if" either "then" simple "else" simple | "while" either "do" simple
    either     = both { "or" both }
    both       = test { "and" test }
    test       = "true" | "false" | "not" test | sum ( "=" | "<=" ) sum
    sum        = product { ( "+" | "-" ) product }
    product    = atom { ( "*" | "/" ) atom }
    atom       = number | name | "(" sum ")"
"""

KEYWORDS = ("skip", "if", "then", "else", "while", "do", "true", "false", "not", "and", "or")
SYMBOLS = (":=", "<=", "=", "+", "-", "*", "/", ";", "(", ")")
MOST_TURNS = 50

def run(program):
    """Returns the variables as the program leaves them."""
    tokens = scan(program)
    tree = command(tokens)
    if tokens[-1][0] != "end":
        reject("syntax.text_after_program")
    state = {"variables": {}, "turns": 0}
    execute(tree, state)
    return state["variables"]

# Scanning: each token is (kind, value), and the next one is the last of the list.

def scan(text):
    tokens = []
    i = 0
    while i < len(text):
        end = i + 1
        if text[i].isdigit():
            while end < len(text) and text[end].isdigit():
                end += 1
            tokens.append(("number", int(text[i:end])))
        elif text[i].isalpha():
            while end < len(text) and text[end].isalpha():
                end += 1
            tokens.append(word(text[i:end]))
        elif text[i] != " ":
            found = symbol(text, i)
            tokens.append((found, None))
            end = i + len(found)
        i = end
    return reversed(tokens + [("end", None)])

def word(name):
    for keyword in KEYWORDS:
        if name == keyword:
            return (keyword, None)
    return ("name", name)

def symbol(text, i):
    for candidate in SYMBOLS:
        if text.startswith(candidate, i):
            return candidate
    reject("syntax.unknown_character")

# Parsing: a tree is a tuple that starts with its operator.

def take(tokens, kind):
    return tokens.pop() if tokens[-1][0] == kind else None

def expect(tokens, kind, otherwise):
    if not take(tokens, kind):
        reject(otherwise)

def chain(tokens, operators, operand):
    tree = operand(tokens)
    while tokens[-1][0] in operators:
        tree = (tokens.pop()[0], tree, operand(tokens))
    return tree

def command(tokens):
    return chain(tokens, (";",), simple)

def simple(tokens):
    if take(tokens, "skip"):
        return ("skip",)
    if take(tokens, "("):
        inner = command(tokens)
        expect(tokens, ")", "syntax.unclosed_command")
        return inner
    if take(tokens, "if"):
        condition = either(tokens)
        expect(tokens, "then", "syntax.no_then")
        first = simple(tokens)
        expect(tokens, "else", "syntax.no_else")
        return ("if", condition, first, simple(tokens))
    if take(tokens, "while"):
        condition = either(tokens)
        expect(tokens, "do", "syntax.no_do")
        return ("while", condition, simple(tokens))
    target = take(tokens, "name")
    if not target:
        reject("syntax.no_command")
    expect(tokens, ":=", "syntax.no_assignment_sign")
    return (":=", target[1], sum(tokens))

def either(tokens):
    return chain(tokens, ("or",), both)

def both(tokens):
    return chain(tokens, ("and",), test)

def test(tokens):
    if take(tokens, "not"):
        return ("not", test(tokens))
    constant = take(tokens, "true") or take(tokens, "false")
    if constant:
        return constant
    left = sum(tokens)
    comparison = take(tokens, "=") or take(tokens, "<=")
    if not comparison:
        reject("syntax.no_comparison")
    return (comparison[0], left, sum(tokens))

def sum(tokens):
    return chain(tokens, ("+", "-"), product)

def product(tokens):
    return chain(tokens, ("*", "/"), atom)

def atom(tokens):
    if take(tokens, "("):
        inner = sum(tokens)
        expect(tokens, ")", "syntax.unclosed_expression")
        return inner
    return take(tokens, "number") or take(tokens, "name") or reject("syntax.no_operand")

# Running

def execute(tree, state):
    if tree[0] == ":=":
        state["variables"][tree[1]] = evaluate(tree[2], state["variables"])
    elif tree[0] == ";":
        execute(tree[1], state)
        execute(tree[2], state)
    elif tree[0] == "if":
        execute(tree[2] if holds(tree[1], state["variables"]) else tree[3], state)
    elif tree[0] == "while":
        while holds(tree[1], state["variables"]):
            state["turns"] += 1
            if state["turns"] > MOST_TURNS:
                reject("too_many_turns")
            execute(tree[2], state)

def holds(tree, variables):
    if tree[0] == "not":
        return not holds(tree[1], variables)
    if tree[0] == "and":
        return holds(tree[1], variables) and holds(tree[2], variables)
    if tree[0] == "or":
        return holds(tree[1], variables) or holds(tree[2], variables)
    if tree[0] == "=":
        return evaluate(tree[1], variables) == evaluate(tree[2], variables)
    if tree[0] == "<=":
        return evaluate(tree[1], variables) <= evaluate(tree[2], variables)
    return tree[0] == "true"

def evaluate(tree, variables):
    if tree[0] == "number":
        return tree[1]
    if tree[0] == "name":
        if tree[1] not in variables:
            reject("unset_variable")
        mark("reads_a_variable")
        return variables[tree[1]]
    left, right = evaluate(tree[1], variables), evaluate(tree[2], variables)
    if tree[0] == "/":
        if right == 0:
            reject("division_by_zero")
        return left // right
    result = left + right if tree[0] == "+" else left - right if tree[0] == "-" else left * right
    if abs(result) >= 1 << 63:
        reject("overflow")
    return result
