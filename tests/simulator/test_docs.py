import json
import re
from pathlib import Path

from owl_desktop.core.reasons import LIFTED_BY_SHIFT, LIFTED_BY_START, ReasonCode
from owl_desktop.simulator.bench import play
from owl_desktop.simulator.scenario import parse_scenario

DOCS = Path(__file__).parents[2] / "docs"


def test_the_manual_lists_every_reason_in_order_with_what_overrides_it():
    page = (DOCS / "queue.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", page, re.MULTILINE)
    assert [(code, "Shift" in override, "start" in override) for code, override in rows] == [
        (code, code in LIFTED_BY_SHIFT, code in LIFTED_BY_START) for code in ReasonCode
    ]


def test_the_manuals_scenario_gives_the_timeline_that_it_shows():
    page = (DOCS / "simulator.md").read_text("utf-8")
    scenario, result = re.search(r"```toml\n(.*?)```.*?```json\n(.*?)```", page, re.DOTALL).groups()
    assert play(parse_scenario(scenario.encode(), "")).timeline == json.loads(result)["timeline"]
