from django.db import migrations

from communities.names import sort_key
from communities.rekeying import set_name_keys, store_columns


def refold_games(apps, schema_editor):
    for community in apps.get_model("communities", "Community").objects.all():
        games, former = community.games.order_by("id"), community.game_aliases.order_by("id")
        rows, aliases = list(games.values("id", "name")), list(former.values("id", "name", "name_key"))
        set_name_keys(rows, aliases)
        store_columns(games, (row | {"sort_key": sort_key(row["name"])} for row in rows), "name_key", "sort_key")
        store_columns(former, aliases, "name_key")


class Migration(migrations.Migration):
    dependencies = [("arenas", "0005_game_sort_keys")]

    operations = [migrations.RunPython(refold_games)]
