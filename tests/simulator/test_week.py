from tests.benchmarks.week import live


def test_owl_leaves_no_usable_slot_empty_where_head_of_line_order_does():
    owl, strict = (live(seed=0, slots=2, strict=strict, nights=2) for strict in (False, True))
    assert owl.empty_hours == 0 < strict.empty_hours
    assert owl.jobs > strict.jobs
