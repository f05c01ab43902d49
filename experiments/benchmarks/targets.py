"""The words with which a benchmark compares a figure to its target."""

_LEAST_SHARE = 0.9


def at_most(figure: float, limit: float) -> str:
    return f"the limit of {limit:g} is {'met' if figure <= limit else 'MISSED'}"


def two_cores(together: float, apart: float) -> str:
    """From the seconds of a study on two cores, and of two copies of it at once, each on one."""
    share, times = apart / 2 / together, f"{together:.1f} s against {apart:.1f} for two studies"
    verdict = f"the target of {_LEAST_SHARE:.0%} is {'met' if share >= _LEAST_SHARE else 'MISSED'}"
    return f"two cores give {share:.0%} of what two processes can ({times}); {verdict}"
