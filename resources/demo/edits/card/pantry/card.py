"""A recipe to print."""

from pantry.display import show_line


def card(title, recipe):
    return "\n".join([title.upper(), *(show_line(*line) for line in recipe)])
