"""How the chance of a false pass is divided among looks."""


def next_level(level: float, look: int) -> float:
    """The level of the look after this one. Look k gets a share in proportion to 1 / k².

    >>> next_level(0.06, look=1)
    0.015
    """
    return level * (look / (look + 1)) ** 2
