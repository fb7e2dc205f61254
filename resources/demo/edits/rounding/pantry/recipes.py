"""A recipe is a list of (amount, unit, ingredient)."""


def scale(recipe, serves, wanted):
    """The recipe for another number of people, in round amounts."""
    if serves < 1 or wanted < 1:
        raise ValueError("A recipe serves at least one person.")
    return [(round(amount * wanted / serves, -1), unit, name) for amount, unit, name in recipe]
