import io

import pytest
from django.core.management import CommandError, call_command

from communities.models import Community
from tests.imports.helpers import GERMAN, SAMPLES, history

pytestmark = pytest.mark.django_db


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def test_a_community_is_founded_filled_and_exported():
    maps = [word for header, role in GERMAN.items() for word in ("--map", f"{header}={role}")]
    options = "--create", "--public", "--timezone", "Europe/Berlin", "--game", "Kicker", *maps
    report = run("import_matches", "bar", SAMPLES / "two_sides_de.csv", *options)
    assert "Imported 3 matches into bar: 3 rated, 0 unrated." in report
    assert Community.objects.get(timezone="Europe/Berlin").is_public
    assert run("export", "bar", "matches").splitlines()[:2] == [
        "match,date,game,player,score,place,team,forfeit,friendly,anonymous,low_wins",
        "match-1,2024-05-01T22:00:00Z,Kicker,Jürgen,10,,,,,,",
    ]
    assert run("export", "bar", "board", "--arena", "kicker").splitlines()[1].startswith("1,Jürgen,novice,")
    assert ",1016," in run("export", "bar", "ledger").splitlines()[1]


def test_an_archive_founds_a_copy(club, tmp_path):
    club.play("Ada", "Bo")
    (tmp_path / "archive.json").write_text(run("export", "club", "archive"))
    run("import_matches", "copy", tmp_path / "archive.json", "--create")
    copy = Community.objects.get(slug="copy")
    assert (copy.name, copy.is_public, history(copy)) == ("The Club", False, history(club.community))


def test_a_dry_run_stores_nothing():
    report = run("import_matches", "new", SAMPLES / "club.pgn", "--create", "--dry-run")
    assert "Would import 5 matches" in report
    assert not Community.objects.exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["ambiguous_dates.csv", "--game", "Chess"], "line 2.*read both ways.*\n.*--day-first or --month-first"),
        (["two_sides_de.csv"], "“Spieler 1”.*\n.*--map 'HEADER=ROLE'"),
        (["winner_loser.csv"], "--game NAME"),
        (["bgg_plays.xml"], "play 101.*\n.*--date DATE"),
        (["players_in_rows.csv", "--map", "Rnak=ignore"], "no such column"),
        (["players_in_rows.csv", "--map", "Rank=rung"], "no role “rung”"),
        (["players_in_rows.csv", "--encoding", "rot13"], "Unknown encoding"),
        (["column_per_player_ru.csv", "--encoding", "utf-8"], "--encoding NAME"),
        (["club.pgn", "--timezone", "Mars/Olympus"], "Unknown time zone"),
        (["club.pgn", "--date", "soon"], "not a date"),
        (["missing.csv"], "No such file"),
    ],
)
def test_a_refusal_names_the_way_out_and_founds_nothing(arguments, words):
    with pytest.raises(CommandError, match=words):
        run("import_matches", "new", SAMPLES / arguments[0], *arguments[1:], "--create")
    assert not Community.objects.exists()


def test_a_missing_community_is_not_made_unasked():
    with pytest.raises(CommandError, match="--create"):
        run("import_matches", "new", SAMPLES / "club.pgn")


def test_an_edited_row_stops_the_command_which_names_the_option(tmp_path):
    file = tmp_path / "results.csv"
    file.write_text("date,game,player 1,player 2,score\n2025-01-02,Go,A,B,11-7\n")
    run("import_matches", "new", file, "--create")
    file.write_text(file.read_text().replace("11-7", "11-8"))
    with pytest.raises(CommandError, match=r"B \(8\)\n  stored as: .*B \(7\)\n.*--edited-rows correct"):
        run("import_matches", "new", file)
    assert "Updated: 1 match." in run("import_matches", "new", file, "--edited-rows", "correct")
    assert history(Community.objects.get()) == ["2025-01-02 Go: A 11 > B 8"]


def test_a_refusal_names_the_remembered_choices(tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("date,game,winner,loser\n03/04/2025,Go,A,B\n")
    run("import_matches", "bar", sheet, "--create", "--day-first")
    sheet.write_text(sheet.read_text() + "04/25/2025,Go,A,B\n")
    with pytest.raises(CommandError, match=r"(?s)04/25/2025.*date_order=dmy.*--forget-choices"):
        run("import_matches", "bar", sheet)
