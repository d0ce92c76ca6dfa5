from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from arenas.importing.tasks import forget_old_uploads
from arenas.models.imports import Import, ImportFile
from arenas.readers import limits
from communities.models import Role
from ratings.anonymising import anonymise_player
from ratings.models import Job
from tests.club import run_jobs
from tests.imports.helpers import GERMAN, archive_of, as_xlsx, bring, history, names, other_club, results, sample


@pytest.fixture
def admin(client, member_with):
    client.force_login(member_with(Role.ADMIN))
    return client


def upload(client, content):
    return once_read(client, client.post("/c/club/import/", {"files": SimpleUploadedFile("results.csv", content)}))


def once_read(client, response):
    if Import.objects.filter(state="reading").exists():
        run_jobs()
    return client.get(response.url) if response.status_code == 302 else response


def submit(client, page, button="preview", **changes):
    """Send the preview's form as it is shown, but for `changes`, which go by label or by name."""
    batch, form = page.context["batch"], page.context["form"]
    values = {field.name: changes.get(str(field.label), changes.get(field.name, field.value())) for field in form}
    data = {name: value for name, value in values.items() if value not in (None, False)}
    return once_read(client, client.post(batch.get_absolute_url(), data | {"seen": batch.at.isoformat(), button: ""}))


def test_columns_are_mapped_in_the_preview_and_a_worker_imports(admin, community):
    page = upload(admin, sample("two_sides_de.csv"))
    assert "not understood" in page.text
    page = submit(admin, page, game="Kicker", **GERMAN)
    assert (page.context["counts"]["added"], names(community)) == (3, [])
    page = submit(admin, page, "confirm")
    assert "Storing the matches" in page.text
    run_jobs()
    assert len(history(community)) == 3
    assert "Undo this import" in admin.get(page.request["PATH_INFO"]).text
    assert not ImportFile.objects.exists()


def test_a_column_in_doubt_can_be_declared_unused(admin, community):
    page = upload(admin, b"Date,Game,Winner,Loser,Schiri\n2025-01-01,Go,A,B,C\n2025-01-02,Go,B,C,A")
    page = submit(admin, page)
    assert "names players" in page.text
    assert submit(admin, page, Schiri="ignore").context["counts"]["added"] == 2


def test_direction_duplicates_and_tabs_are_chosen_in_the_preview(admin, club):
    club.player("Robert")
    rows = [["Date", "Game", "Rob", "Ada"], ["2025-01-01", "Golf", 70, 80]]
    page = upload(admin, as_xlsx(Wanted=rows, Unwanted=[rows[0], ["2025-01-02", "Golf", 60, 50]]))
    second_tab = page.context["form"].files_found[1]["field"].name
    page = submit(admin, page, "confirm", Golf="low", **{"“Rob” is “Robert”": True, second_tab: False})
    assert "here is the new preview" in page.text
    submit(admin, page, "confirm")
    run_jobs()
    assert results(club.community) == ["Robert 70 > Ada 80"]


def test_the_preview_lists_the_settings_that_an_archive_would_change(admin):
    other = other_club()
    other.timezone = "Europe/Berlin"
    other.save()
    assert "The time zone changes from UTC to Europe/Berlin." in upload(admin, archive_of(other).encode()).text


def test_the_preview_shows_the_readings_of_a_name_and_offers_a_correction(admin, community):
    header = "date,game,player 1,player 2,score\n"
    bring(community, header + "2025-01-02,Go,A,B,11-7\n")
    page = upload(admin, f"{header}2025-01-02,Go,A,B,11-8\n2025-01-03,Go,Agnès,B,1-0".encode("cp1252"))
    assert '<option value="Windows-1252">Agnès (Windows-1252)' in page.text
    page = submit(admin, page, encoding="Windows-1252")
    assert ("As stored" in page.text, 'name="confirm"' in page.text) == (True, False)
    submit(admin, submit(admin, page, edited_rows="correct"), "confirm")
    run_jobs()
    assert results(community) == ["A 11 > B 8", "Agnès 1 > B 0"]
    assert "<b>Before</b>" in admin.get(community.imports.latest("id").get_absolute_url()).text


def test_a_job_that_runs_twice_imports_once(admin, community):
    page = upload(admin, sample("club.pgn"))
    submit(admin, page, "confirm")
    submit(admin, page, "confirm")
    run_jobs()
    Job.objects.update(finished_at=None, leased_until=None)
    run_jobs()
    assert (community.matches.count(), Import.objects.get().counts["added"]) == (5, 5)


def test_a_job_that_fails_stores_nothing_and_can_be_tried_again(admin, community, monkeypatch):
    submit(admin, upload(admin, sample("club.pgn")), "confirm")
    with monkeypatch.context() as patch:
        patch.setattr("ratings.imports.audit.log", None)
        run_jobs()
    page = admin.get(Import.objects.get().get_absolute_url())
    assert ("went wrong" in page.text, names(community)) == (True, [])
    submit(admin, page, "confirm")
    run_jobs()
    assert community.matches.count() == 5


def test_even_a_small_file_is_read_by_a_worker(admin):
    url = admin.post("/c/club/import/", {"files": SimpleUploadedFile("club.pgn", sample("club.pgn"))}).url
    assert "Reading the files" in admin.get(f"{url}progress/").text
    run_jobs()
    assert admin.get(f"{url}progress/").headers["HX-Refresh"]
    assert admin.get(url).context["counts"]["added"] == 5


def test_bad_input_gets_a_message(admin, monkeypatch):
    assert "Choose between" in admin.post("/c/club/import/").text
    assert "&lt;script&gt;" in upload(admin, b"a<script>,b\n1,x").text
    page = submit(admin, upload(admin, sample("club.pgn")), timezone="Mars", encoding="x")
    assert (page.status_code, "Unknown time zone" in page.text) == (400, True)
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    assert "An upload has at most" in upload(admin, sample("club.pgn")).text


@pytest.mark.parametrize("cause", ["discarded", "a day old", "anonymising"])
def test_an_upload_is_not_kept(admin, club, cause):
    url = upload(admin, sample("club.pgn")).request["PATH_INFO"]
    forget_old_uploads()
    assert ImportFile.objects.exists()
    if cause == "discarded":
        admin.post(f"{url}discard/")
    elif cause == "a day old":
        Import.objects.update(at=timezone.now() - timedelta(hours=25))
        forget_old_uploads()
    else:
        anonymise_player(club.actor, club.player("Lev"))
    assert (Import.objects.count(), ImportFile.objects.count()) == (0, 0)


def test_a_download_opens_in_excel_with_its_names_intact(admin, club):
    club.play("Борис", "Ada")
    response = admin.get("/c/club/export/board/?arena=azul")
    assert 'filename="club-azul-board-' in response["Content-Disposition"]
    assert response.getvalue().decode().startswith("\ufeffrank,player,league,rating,")
    assert admin.get("/c/club/export/ledger/?format=xlsx").getvalue().startswith(b"PK")
    assert admin.get("/c/club/export/board/?arena=%00").status_code == 404
    assert "Choose one of" in admin.get("/c/club/export/board/?format=pdf", follow=True).text
