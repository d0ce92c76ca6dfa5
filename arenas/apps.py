from importlib import import_module

from django.apps import AppConfig


class ArenasConfig(AppConfig):
    name = "arenas"

    def ready(self) -> None:
        import_module("arenas.signals")
        import_module("arenas.importing.signals")
        import_module("arenas.tournaments.linking")
