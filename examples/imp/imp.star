"""IMP, the small imperative language of Glynn Winskel's "The Formal Semantics of
Programming Languages", with division added. A program is a syntax tree, whose
types are in the spec, and `show` prints it as a script for a POSIX shell.
"""

MOST_TURNS = 20

def run(program):
    """Returns x, which starts as 0. y starts unset."""
    state = {"variables": {"x": 0}, "turns": 0}
    execute(program, state)
    return state["variables"]["x"]

def execute(command, state):
    variables = state["variables"]
    if "set" in command:
        variables[command["set"]] = evaluate(command["to"], variables)
    elif "first" in command:
        execute(command["first"], state)
        execute(command["second"], state)
    elif "if" in command:
        execute(command["then" if holds(command["if"], variables) else "else"], state)
    else:
        turns = 0
        while holds(command["while"], variables):
            turns += 1
            state["turns"] += 1
            if state["turns"] > MOST_TURNS:
                reject("too_many_turns")
            execute(command["do"], state)
        if turns > 2:
            mark("loop_ends_after_three_turns")

def holds(test, variables):
    left, right = evaluate(test["left"], variables), evaluate(test["right"], variables)
    return left == right if test["op"] == "==" else left <= right

def evaluate(term, variables):
    if type(term) == "int":
        return term
    if type(term) == "string":
        if term not in variables:
            reject("unset_variable")
        if term == "y":
            mark("reads_a_set_variable")
        return variables[term]
    op, left, right = term["op"], evaluate(term["left"], variables), evaluate(term["right"], variables)
    if op == "/":
        return divide(left, right)
    result = left + right if op == "+" else left - right if op == "-" else left * right
    if abs(result) >= 1 << 63:
        reject("overflow")
    return result

def divide(left, right):
    if right == 0:
        reject("division_by_zero")
    quotient = abs(left) // abs(right)
    if (left < 0) == (right < 0):
        return quotient
    if left % right != 0:
        mark("division_rounds_towards_zero")
    return -quotient

# Printing

def show(program):
    return "(set -u; x=0; turns=0; %s; echo $x) || exit 1" % show_command(program)

def show_command(command):
    if "set" in command:
        return "%s=$((%s))" % (command["set"], show_term(command["to"]))
    if "first" in command:
        return "%s; %s" % (show_command(command["first"]), show_command(command["second"]))
    if "if" in command:
        return "if %s; then %s; else %s; fi" % (show_test(command["if"]), show_command(command["then"]), show_command(command["else"]))
    count = "[ $((turns += 1)) -le %d ] || exit 1" % MOST_TURNS
    return "while %s; do %s; %s; done" % (show_test(command["while"]), count, show_command(command["do"]))

def show_test(test):
    return "[ $((%s)) = 1 ]" % show_term(test)

def show_term(term):
    if type(term) == "dict":
        return "(%s %s %s)" % (show_term(term["left"]), term["op"], show_term(term["right"]))
    return str(term)
