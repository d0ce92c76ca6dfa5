"""A damaged file gives a clean refusal or valid matches, never a crash."""

import io
import random
import re
import zipfile

import pytest
from django.db import transaction

from arenas.drafts import MatchDraft, checked_draft
from tests.imports.helpers import OPTIONS, archive_of, as_xlsx, bring, other_club, sample, sample_rows

JUNK = [
    *(b"", b"\0", b'"', b",", b";", b"\n", b"\xff", b"{", b"[]", b"null", b"true", b"-1", b"0", b"1e400", b"NaN", b"&"),
    *(
        b"9" * 30,
        b"9" * 5000,
        b"x" * 300,
        b"\\ud800",
        b"\\u0000",
        "²".encode(),
        "٣".encode(),
        b"<",
        b"0001",
        b"9999",
        b"?",
    ),
]
ROUNDS = 40


def damaged(content, chance):
    for _ in range(chance.randint(1, 3)):
        tokens = list(re.finditer(rb'"[^"]*"|\w+', content)) or [re.match(b"", b"")]
        start, end = chance.choice(tokens).span()
        content = chance.choice(
            [
                content[:start] + chance.choice(JUNK) + content[end:],
                content[: start + 1] + chance.choice(JUNK) + content[max(end - 1, start + 1) :],
                content[:start] + chance.choice(tokens)[0] + content[end:],
                content[:start] + chance.choice(tokens)[0] + content[end:],
                content[:start] + content[start + chance.randint(1, 40) :],
            ]
        )
    return content[: chance.randrange(len(content) + 1)] if chance.random() < 0.1 else content


def damaged_inside(book, chance):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as source, zipfile.ZipFile(file, "w") as target:
        victim = chance.choice(["xl/worksheets/sheet1.xml"] * 3 + ["xl/sharedStrings.xml", "xl/workbook.xml"])
        for name in source.namelist():
            target.writestr(name, damaged(source.read(name), chance) if name == victim else source.read(name))
    return file.getvalue()


def check(community, copies, **options):
    outcomes = set()
    for content in copies:
        with transaction.atomic():
            errors = bring(community, content, **options)["errors"]
            assert all(error["message"] for error in errors)
            assert not (errors and (community.matches.exists() or community.players.exists()))
            for match in community.matches.prefetch_related("results"):
                assert checked_draft(MatchDraft.of(match)) == MatchDraft.of(match)
            outcomes.add(bool(errors))
            transaction.set_rollback(True)
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", OPTIONS)
def test_damaged_samples(community, name):
    chance = random.Random(name)
    options = OPTIONS[name] | ({"date_order": "dmy"} if "ambiguous" in name else {})
    check(community, (damaged(sample(name), chance) for _ in range(ROUNDS)), **options)


def test_damaged_workbooks(community):
    chance, book = random.Random(1), as_xlsx(Results=sample_rows("players_in_rows.csv"))
    check(community, (damage(book, chance) for _ in range(ROUNDS) for damage in (damaged, damaged_inside)))


def test_damaged_archives(club):
    club.play("Ada", ("Bo", "Cy"), scores=[1, 2])
    chance, archive = random.Random(1), archive_of(club.community).encode()
    check(other_club(), (damaged(archive, chance) for _ in range(3 * ROUNDS)))
