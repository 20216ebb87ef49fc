"""Numbers as messages and statements give them."""


def percent(share: float) -> str:
    """0.1 is `10%` and 0.025 is `2.5%`."""
    return f"{share * 100:.10g}%"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
