"""An export of matches says what it leaves out."""

import io

from django.core.management import call_command

from arenas.adjustments import add_adjustment
from communities.models import Role
from tests.api.contract import operations

WARNING = "leave out 1 adjustment"


def exported(*arguments):
    out, errors = io.StringIO(), io.StringIO()
    call_command("export", "club", *arguments, stdout=out, stderr=errors)
    assert WARNING not in out.getvalue()
    return errors.getvalue()


def test_the_page_and_the_command_name_the_adjustments_that_matches_leave_out(club, client, member_with):
    club.play("Ada", "Bo")
    client.force_login(member_with(Role.MEMBER))
    assert "leave out" not in client.get("/c/club/export/").text + exported("matches")
    add_adjustment(club.actor, club.arena(), club.player("Ada").pk, 25, "Carried over")
    assert WARNING in client.get("/c/club/export/").text
    assert WARNING in exported("matches")
    assert exported("matches", "--arena", "azul") == exported("ledger") == ""


def test_the_api_document_says_so_too():
    (described,) = (each for *_, each in operations() if each["operationId"] == "export_matches")
    assert "leaves out adjustments" in described["description"]
