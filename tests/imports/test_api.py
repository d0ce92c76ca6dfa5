import json
from unittest.mock import Mock

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile

from communities.models import Role
from tests.api.client import Api, answer, refused_fields
from tests.club import run_jobs
from tests.imports.helpers import bring, other_club, sample


@pytest.fixture
def api(community):
    return Api.bot(community)


def upload(api, name, **fields):
    return api.client.post(f"{api.base}imports/", {"file": SimpleUploadedFile(name, sample(name)), **fields})


def test_upload_settle_confirm_and_undo(api, community):
    batch = answer(upload(api, "ambiguous_dates.csv", options=json.dumps({"game": "Chess"})), 201)
    path = f"imports/{batch['id']}/"
    run_jobs()
    assert [error["option"] for error in answer(api.get(path))["summary"]["errors"]] == ["date_order"]
    answer(api.post(f"{path}confirm/"), 400)
    assert answer(api.patch(path, {"date_order": "dmy"}))["progress"] == 0
    run_jobs()
    assert answer(api.get(path))["counts"]["added"] == 2
    assert answer(api.post(f"{path}confirm/"), 202)["progress"] == 0
    run_jobs()
    assert [(each["state"], each["counts"]["rated"]) for each in api.rows("imports/")] == [("done", 2)]
    assert community.audit_entries.get(verb="imported").bot == "Bot"
    answer(Api.bot(other_club()).delete(path), 404)
    answer(api.delete(path), 204)
    assert (answer(api.get(path))["state"], community.matches.count()) == ("undone", 0)


def test_options_and_confirmation_need_not_wait_for_the_preview(api, community):
    path = f"imports/{answer(upload(api, 'ambiguous_dates.csv'), 201)['id']}/"
    answer(api.patch(path, {"game": "Chess", "date_order": "dmy"}))
    answer(api.post(f"{path}confirm/"), 202)
    run_jobs()
    assert community.matches.count() == 2


def test_an_edited_row_is_offered_as_a_correction(api, community):
    bring(community, sample("players_in_rows.csv").replace(b"Azul", b"Azure", 3))
    path = f"imports/{answer(upload(api, 'players_in_rows.csv', confirm='true'), 201)['id']}/"
    run_jobs()
    (edit,) = answer(api.get(path))["summary"]["edits"]
    assert (edit["stored"]["game"], edit["file"]["game"]) == ("Azure", "azul")
    answer(api.patch(path, {"edited_rows": "correct"}))
    answer(api.post(f"{path}confirm/"), 202)
    run_jobs()
    assert (community.matches.count(), community.matches.filter(game__name="Azure").count()) == (3, 0)


def test_an_upload_is_one_write(api, community, monkeypatch):
    monkeypatch.setattr("ratings.jobs.enqueue", Mock(side_effect=ValidationError("No.")))
    answer(upload(api, "club.pgn", confirm="true"), 400)
    assert not community.imports.exists()


def test_files_are_stored_in_parts_and_read_whole(api, community, monkeypatch):
    monkeypatch.setattr("ratings.uploads.PART_BYTES", 100)
    files = [SimpleUploadedFile(name, sample(name)) for name in ("club.pgn", "players_in_rows.csv")]
    answer(api.client.post(f"{api.base}imports/", {"file": files, "confirm": "true"}), 201)
    assert community.imports.get().files.count() > 8
    run_jobs()
    assert community.matches.count() == 5 + 3


def test_confirming_with_the_upload_imports_unless_there_are_errors(api):
    ids = [answer(upload(api, name, confirm="true"), 201)["id"] for name in ("club.pgn", "bgg_plays.xml")]
    run_jobs()
    assert [answer(api.get(f"imports/{each}/"))["state"] for each in ids] == ["done", "preview"]


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ("{", "options"),
        ('{"colour": 1}', "colour"),
        ('{"roles": {"A": "b"}}', "roles"),
        ('{"roles": {"\\u0000": "date"}}', "options"),
    ],
)
def test_bad_options_are_refused(api, community, options, field):
    assert refused_fields(upload(api, "club.pgn", options=options)) == [field]
    assert not community.imports.exists()


def test_exports_follow_the_role(api, club):
    club.play("Ada", "Bo")
    reader = Api.bot(club.community, Role.MEMBER)
    assert reader.get("exports/matches/").getvalue().startswith(b"match,date,game,player")
    assert [reader.get(path).status_code for path in ("exports/ledger/", "exports/archive/", "imports/")] == [403] * 3
    assert len(json.loads(api.get("exports/archive/").getvalue())["matches"]) == 1
    assert refused_fields(api.get("exports/board/?format=pdf")) == ["format"]
