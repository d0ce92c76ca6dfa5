from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("arenas", "0002_upload_parts")]

    operations = [
        migrations.AddField("arena", "overtime_until", models.DateTimeField(blank=True, editable=False, null=True)),
        migrations.AddField("tournament", "finished_at", models.DateTimeField(blank=True, editable=False, null=True)),
    ]
