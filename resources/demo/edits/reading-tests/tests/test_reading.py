import unittest

from pantry.reading import read_recipe


class ReadingTest(unittest.TestCase):
    def test_the_unit_may_be_left_out(self):
        assert read_recipe("200 g flour\n2 eggs\n") == [(200, "g", "flour"), (2, "", "eggs")]
