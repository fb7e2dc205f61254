import time

from tests.support.forms import answer, fill, see
from tests.support.gui import rows, uses


def test_the_form_offers_pacing_with_a_higher_weekly_ceiling_and_draws_the_steps(gui):
    gui.add_project()
    gui.run(gui.add_job(does=uses(71, time.time() + 3.5 * 86_400, "weekly")))
    page = gui.open("Accounts")
    gui.press("Ctrl+E")
    dialog = gui.dialog()
    dialog.focus_field("daily_share")
    assert dialog.pacing.steps.ceilings == [70] * 7
    gui.click("Pace the week")
    assert dialog.pacing.steps.ceilings == [40, 50, 60, 70, 80, 90, 90]
    fill(gui, {"Daily share": "lots"})
    fill(gui, {"Daily share": "20"})
    assert dialog.pacing.steps.ceilings == [0, 0, 20, 40, 60, 80, 90]
    answer(gui)
    see(gui, "ceiling 40% (20% a day is kept for the 3 whole days left)")
    assert rows(page.table)[0][4].startswith("At its ceiling")
