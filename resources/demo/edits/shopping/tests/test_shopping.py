import unittest

from pantry.shopping import shopping_list


class ShoppingTest(unittest.TestCase):
    def test_shared_ingredients_are_added_up(self):
        bread, cake = [(500, "g", "flour")], [(200, "g", "flour"), (3, "", "eggs")]
        assert shopping_list(bread, cake) == [(3, "", "eggs"), (700, "g", "flour")]
