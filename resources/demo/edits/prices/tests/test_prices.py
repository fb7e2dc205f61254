import unittest

from pantry.prices import cost


class PriceTest(unittest.TestCase):
    def test_the_cost_is_the_sum_of_the_ingredients(self):
        assert cost([(500, "g", "flour"), (2, "", "eggs")], {"flour": 0.002, "eggs": 0.3}) == 1.6
