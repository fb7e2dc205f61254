"""Recipes from text, one ingredient to a line."""

UNITS = {"g", "kg", "ml", "l", "cup", "tbsp", "tsp"}


def read_line(line):
    amount, *words = line.split()
    unit = words.pop(0) if words[0] in UNITS else ""
    return float(amount), unit, " ".join(words)


def read_recipe(text):
    return [read_line(line) for line in text.splitlines() if line.strip()]
