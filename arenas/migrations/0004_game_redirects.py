import django.db.models.deletion
from django.db import migrations, models

from communities.names import free_slug


def redirect_merged_games(apps, schema_editor):
    """Their slugs were not kept, but followed from their names."""
    redirect = apps.get_model("arenas", "GameRedirect")
    merged = apps.get_model("arenas", "GameAlias").objects.exclude(merged_id=None).order_by("id")
    redirect.objects.bulk_create(
        redirect(game_id=each.game_id, slug=free_slug(each.name, (), "game")) for each in merged
    )


class Migration(migrations.Migration):
    dependencies = [
        ("arenas", "0003_tournament_overtime"),
    ]

    operations = [
        migrations.CreateModel(
            name="GameRedirect",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=60)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="redirects", to="arenas.game"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.RunPython(redirect_merged_games, migrations.RunPython.noop),
    ]
