from owl_desktop.core.digests import digest


def test_a_digest_is_the_one_that_earlier_releases_stored():
    assert digest("abc", ("npm ci",)) == "04c646b8853acfea"
    assert digest("abc", ("npm ci",), chars=32) == "04c646b8853acfeab06d67b1306300fe"
