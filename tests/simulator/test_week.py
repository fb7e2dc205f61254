from tests.benchmarks.week import live, live_with_daytime_use


def test_owl_leaves_no_usable_slot_empty_where_head_of_line_order_does():
    owl, strict = (live(seed=0, slots=2, strict=strict, nights=2) for strict in (False, True))
    assert owl.empty_hours == 0 < strict.empty_hours
    assert owl.jobs > strict.jobs


def test_pacing_keeps_a_heavy_user_from_running_out():
    _, short_when_flat = live_with_daytime_use(seed=0, points_a_day=10, weekly=70, share=None)
    _, short_when_paced = live_with_daytime_use(seed=0, points_a_day=10, weekly=95, share=10)
    assert short_when_paced < short_when_flat
