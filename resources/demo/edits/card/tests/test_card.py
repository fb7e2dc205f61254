import unittest

from pantry.card import card


class CardTest(unittest.TestCase):
    def test_the_title_comes_first(self):
        assert card("Cocoa", [(0.5, "cup", "milk")]) == "COCOA\n0.5 cup milk"
