"""American kitchen measures, in metric."""

MILLILITRES = {"cup": 240, "tbsp": 15, "tsp": 5}


def to_metric(recipe):
    """The recipe with every cup and spoon in millilitres."""
    return [
        (amount * MILLILITRES[unit], "ml", name) if unit in MILLILITRES else (amount, unit, name)
        for amount, unit, name in recipe
    ]
