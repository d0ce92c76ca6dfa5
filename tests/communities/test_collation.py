import random

from pyuca import Collator

from communities.collation import LazyCollator


def test_keys_are_those_of_the_whole_table():
    whole, lazy, dice = Collator(), LazyCollator(), random.Random(1)
    starts = 0x20, 0xC0, 0x300, 0x400, 0x620, 0xD80, 0xE01, 0xF40, 0x1E00, 0x3040, 0x4E00, 0xAC00, 0x1F600
    mixed = ["".join(chr(dice.choice(starts) + dice.randrange(96)) for _ in range(6)) for _ in range(500)]
    for text in ["", "Йошка", "Gal·la", "เกม", *mixed]:
        assert lazy.sort_key(text) == whole.sort_key(text), text


def test_a_name_loads_little_of_the_table():
    collator = LazyCollator()
    collator.sort_key("Élvo Ёж")
    assert 0 < len(collator.table.root.children) <= 4096
