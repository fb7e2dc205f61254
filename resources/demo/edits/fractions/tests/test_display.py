import unittest

from pantry.display import show_amount


class FractionTest(unittest.TestCase):
    def test_a_mixed_number_has_both_parts(self):
        assert show_amount(1.5) == "1 1/2"

    def test_less_than_one_has_no_zero(self):
        assert show_amount(0.75) == "3/4", show_amount(0.75)
