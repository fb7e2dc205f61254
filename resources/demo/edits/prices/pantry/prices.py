"""What a recipe costs."""


def cost(recipe, prices):
    """`prices` has the price of one unit of each ingredient."""
    return round(sum(amount * prices[name] for amount, _, name in recipe), 2)
