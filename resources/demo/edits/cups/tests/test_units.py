import unittest

from pantry.units import to_metric


class UnitTest(unittest.TestCase):
    def test_cups_become_millilitres(self):
        assert to_metric([(0.5, "cup", "milk")]) == [(120, "ml", "milk")]

    def test_weights_are_left_alone(self):
        assert to_metric([(200, "g", "flour")]) == [(200, "g", "flour")]
