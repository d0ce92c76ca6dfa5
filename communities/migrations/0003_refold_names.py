from django.db import migrations

from communities.names import sort_key
from communities.rekeying import set_name_keys, store_columns


def refold_players(apps, schema_editor):
    for community in apps.get_model("communities", "Community").objects.all():
        players, former = community.players.order_by("id"), community.player_aliases.filter(kind="name").order_by("id")
        rows, aliases = list(players.values("id", "name")), list(former.values("id", "name", "key"))
        set_name_keys(rows, aliases, "key")
        store_columns(players, (row | {"sort_key": sort_key(row["name"])} for row in rows), "name_key", "sort_key")
        store_columns(former, aliases, "key")


def refold_usernames(apps, schema_editor):
    users = apps.get_model("communities", "User").objects.order_by("id")
    rows = [{"id": pk, "name": name, "sort_key": sort_key(name)} for pk, name in users.values_list("id", "username")]
    set_name_keys(rows)
    store_columns(users, (row | {"username_key": row["name_key"]} for row in rows), "username_key", "sort_key")


class Migration(migrations.Migration):
    dependencies = [("communities", "0002_sort_keys_rejected_claims_and_barred_tokens")]

    operations = [migrations.RunPython(refold_players), migrations.RunPython(refold_usernames)]
