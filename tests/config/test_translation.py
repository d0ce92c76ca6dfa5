"""The Russian catalogue is whole and in use. `make messages` brings it up to date."""

import re
import shutil
from pathlib import Path

import pytest
from babel.messages.mofile import read_mo
from babel.messages.pofile import read_po
from django.core.management import call_command
from django.utils import translation

from tests.live.servers import program

ROOT = Path(__file__).parents[2]
CATALOGUE = ROOT / "config/locale/ru/LC_MESSAGES/django.po"
SOURCES = ["arenas", "communities", "config", "ratings", "templates"]
PLURAL_FORMS = 4
PLACEHOLDER = re.compile(r"%\(\w+\)\w|%%|\{\w+\}|</?\w+")


def read(path):
    """The messages of a .po or .mo file, by context and English text."""
    with path.open("rb") as file:
        catalogue = read_mo(file) if path.suffix == ".mo" else read_po(file)
    return {(context_of(message), *forms(message.id)): message for message in catalogue if message.id}


def context_of(message):
    return message.context.decode() if isinstance(message.context, bytes) else message.context


def forms(text):
    return [text] if isinstance(text, str) else list(text)


@pytest.fixture(scope="module")
def messages():
    return read(CATALOGUE)


@pytest.fixture(autouse=True)
def english_afterwards():
    with translation.override("en"):
        yield


def test_the_compiled_catalogue_matches_its_source(messages):
    compiled = read(CATALOGUE.with_suffix(".mo"))
    assert {key: forms(each.string) for key, each in compiled.items()} == {
        key: forms(each.string) for key, each in messages.items()
    }


def test_nothing_is_untranslated_or_fuzzy(messages):
    def is_done(message):
        texts = forms(message.string)
        return all(texts) and len(texts) == (PLURAL_FORMS if message.pluralizable else 1) and not message.fuzzy

    assert [key for key, message in messages.items() if not is_done(message)] == []


def test_every_form_keeps_the_placeholders_and_tags(messages):
    assert [
        text
        for key, message in messages.items()
        for text in forms(message.string)
        if set(PLACEHOLDER.findall(text)) != set(PLACEHOLDER.findall(key[-1]))
    ] == []


def test_the_catalogue_holds_exactly_the_strings_of_the_source(messages, tmp_path, monkeypatch, settings):
    program("xgettext")
    for name in SOURCES:  # a copy, as makemessages writes beside the templates
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("locale", "static", "__pycache__"))
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    call_command("makemessages", locale=["ru"], verbosity=0)
    assert set(read(tmp_path / "locale/ru/LC_MESSAGES/django.po")) == set(messages)


def test_narrow_columns_have_short_headers(messages):
    lengths = [len(each.string) for each in messages.values() if each.context == "narrow column, at most 4 letters"]
    assert max(lengths) <= 4


@pytest.mark.parametrize(("language", "text"), [("ru-RU,en;q=0.5", "На этой клетке пусто"), ("de", "Nothing on this")])
def test_a_page_follows_accept_language(client, db, language, text):
    assert text in client.get("/c/none/", headers={"Accept-Language": language}).text


@pytest.mark.parametrize(("language", "text"), [("ru", "Этот токен неизвестен"), ("en", "This token is unknown")])
def test_an_api_error_follows_accept_language(client, db, language, text):
    response = client.get("/api/v1/me/", headers={"Accept-Language": language, "Authorization": "Bearer wrong"})
    assert text in str(response.json())
