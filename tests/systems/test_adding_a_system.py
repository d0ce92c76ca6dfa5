from pathlib import Path

from ratings.systems import SYSTEMS
from tests.systems.folding import contest, states_after

MANUAL = Path(__file__).parents[2] / "docs" / "adding-a-system.md"


def test_the_manuals_example_rates_matches_once_it_is_registered(monkeypatch):
    module = {"__name__": __name__}
    exec(MANUAL.read_text(encoding="utf-8").split("```python")[1].split("```")[0], module)
    monkeypatch.setitem(SYSTEMS, "tally", module["Tally"])
    assert states_after([contest(*"ABC")], "tally", worth=2) == {"A": (4,), "B": (2,), "C": (0,)}
