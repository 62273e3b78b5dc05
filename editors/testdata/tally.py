"""A library to debug."""


def share(total: int, people: int) -> float:
    print("sharing", total)
    doubled = total * 2
    return divide(doubled, people) / 2


def divide(amount: int, parts: int) -> float:
    return amount / parts
