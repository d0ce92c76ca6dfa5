import django.db.models.deletion
from django.db import migrations, models


def review_tournaments(apps, schema_editor):
    """Overtime and winners follow from ratings and standings, which a migration cannot compute, so a job does."""
    jobs = apps.get_model("ratings", "Job").objects
    for community_id in set(apps.get_model("arenas", "Tournament").objects.values_list("community", flat=True)):
        jobs.create(community_id=community_id, function="arenas.tournaments.linking.relink_all")


class Migration(migrations.Migration):
    dependencies = [("arenas", "0003_tournament_overtime"), ("ratings", "0002_jobs_of_the_site")]

    operations = [
        migrations.CreateModel(
            "TournamentWinners",
            fields=[
                (
                    "tournament",
                    models.OneToOneField(
                        "arenas.tournament",
                        django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="winners",
                        serialize=False,
                    ),
                ),
                ("player_ids", models.JSONField()),
                ("all_played", models.BooleanField()),
            ],
            options={"verbose_name_plural": "tournament winners"},
        ),
        migrations.RunPython(review_tournaments, migrations.RunPython.noop),
    ]
