import pytest

from bdr_workbench.formulas.card import Formula, Table, Text
from bdr_workbench.formulas.copying import copied, latex_of
from bdr_workbench.formulas.sheet import Sheet


class Reading:
    """What a card shows, and what its NumPy text computes."""

    def __init__(self, card):
        self.card = card
        self.words = " ".join(each.words for each in card.blocks if isinstance(each, Text))
        self.formulas = [latex_of(each) for each in card.blocks if isinstance(each, Formula)]
        self.table = next((each for each in card.blocks if isinstance(each, Table)), None)

    def column(self, heading):
        place = [name for name, _ in self.table.columns].index(heading)
        return [self.table.entry(row, place) for row in range(len(self.table.rows))]

    def texts(self, heading):
        return [entry.text for entry in self.column(heading)]

    def numbers(self, heading):
        return [float(entry.exact) for entry in self.column(heading)]

    def run(self):
        names = {}
        exec(copied(self.card, "NumPy"), names)
        return names


@pytest.fixture
def cards(controller):
    sheet = Sheet()

    def read(all_features=False):
        controller.probe.use_all_features(all_features)
        made = sheet.cards(controller.analysis, controller.results)
        return {card.key: Reading(card) for card in made}

    return read
