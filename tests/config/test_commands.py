import io

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.management import CommandError, call_command

from config.commands import SiteCommand


def run(work, **options):
    class Command(SiteCommand):
        def handle(self, **_):
            work(self)

    call_command(Command(), **options)


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (ValidationError({"name": ["Too long."], "__all__": ["No."]}), "name: Too long.\nNo."),
        (ValidationError("No."), "No."),
        (PermissionDenied("Not yours."), "Not yours."),
        (FileNotFoundError(2, "No such file", "a.csv"), "a.csv: No such file."),
    ],
)
def test_a_refusal_becomes_a_plain_message(db, error, message):
    def fail(_command):
        raise error

    with pytest.raises(CommandError) as refusal:
        run(fail)
    assert str(refusal.value) == message


def test_an_unknown_arena_lists_the_known_ones(community):
    with pytest.raises(CommandError, match="It has: main"):
        run(lambda command: command.arena(command.community("club"), "mian"))


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_is_drawn_on_a_terminal_only(db, monkeypatch, is_terminal):
    def work(command):
        with command.progress("Rating [all]") as report:
            report(0.5)

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", screen := io.StringIO())
    screen.isatty = lambda: is_terminal
    run(work)
    assert ("Rating [all]" in screen.getvalue()) == is_terminal
