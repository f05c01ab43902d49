"""The words with which a benchmark compares a figure to its target."""


def at_most(figure: float, limit: float) -> str:
    return f"the limit of {limit:g} is {'met' if figure <= limit else 'MISSED'}"
