"""Recipes as text."""


def show_amount(amount):
    return f"{amount:g}"


def show_line(amount, unit, name):
    return " ".join(part for part in (show_amount(amount), unit, name) if part)
