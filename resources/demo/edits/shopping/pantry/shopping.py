"""What to buy."""


def shopping_list(*recipes):
    """Every ingredient once, in alphabetical order."""
    totals = {}
    for recipe in recipes:
        for amount, unit, name in recipe:
            totals[name, unit] = totals.get((name, unit), 0) + amount
    return [(amount, unit, name) for (name, unit), amount in sorted(totals.items())]
