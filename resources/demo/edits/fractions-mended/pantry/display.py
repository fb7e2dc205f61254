"""Recipes as text."""

FRACTIONS = {0.25: "1/4", 0.5: "1/2", 0.75: "3/4"}


def show_amount(amount):
    whole, rest = divmod(amount, 1)
    if rest not in FRACTIONS:
        return f"{amount:g}"
    return f"{whole:g} {FRACTIONS[rest]}" if whole else FRACTIONS[rest]


def show_line(amount, unit, name):
    return " ".join(part for part in (show_amount(amount), unit, name) if part)
