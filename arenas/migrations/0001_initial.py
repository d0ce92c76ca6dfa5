import django.core.validators
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Adjustment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='date')),
                ('amount', models.FloatField(verbose_name='amount')),
                ('reason', models.CharField(max_length=200, verbose_name='reason')),
            ],
        ),
        migrations.CreateModel(
            name='Arena',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('main', 'All games'), ('game', 'Game'), ('tournament', 'Tournament'), ('season', 'Season'), ('custom', 'Custom')], max_length=10)),
                ('slug', models.SlugField(db_index=False, max_length=60)),
                ('name', models.CharField(max_length=120, verbose_name='name')),
                ('system', models.CharField(default='catch_up_elo', max_length=30, verbose_name='rating system')),
                ('starts_at', models.DateTimeField(blank=True, null=True, verbose_name='start')),
                ('ends_at', models.DateTimeField(blank=True, null=True, verbose_name='end')),
                ('min_sides', models.PositiveSmallIntegerField(blank=True, null=True, verbose_name='fewest sides')),
                ('max_sides', models.PositiveSmallIntegerField(blank=True, null=True, verbose_name='most sides')),
                ('min_matches', models.PositiveSmallIntegerField(default=0, verbose_name='matches needed to be ranked')),
                ('repeat', models.CharField(blank=True, choices=[('monthly', 'Monthly'), ('quarterly', 'Quarterly'), ('yearly', 'Yearly')], max_length=10, verbose_name='repeat')),
                ('series_name', models.CharField(blank=True, editable=False, max_length=120)),
                ('series_starts_at', models.DateTimeField(blank=True, editable=False, null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Chair',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Entrant',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('seed', models.PositiveIntegerField(default=0, help_text='Only the order matters: the lowest is the favourite.')),
                ('withdrawn', models.BooleanField(default=False, help_text='Keeps their results, but is not paired.')),
            ],
            options={
                'ordering': ['seed', 'id'],
            },
        ),
        migrations.CreateModel(
            name='Fingerprint',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BigIntegerField()),
                ('source', models.CharField(max_length=32)),
                ('version', models.BigIntegerField(blank=True, null=True)),
                ('revised', models.CharField(blank=True, max_length=32)),
                ('corrected', models.BooleanField(default=False, help_text='Changed on the site since, so no file may update it.')),
                ('replaced', models.JSONField(help_text='The match before this import updated it.', null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Game',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=120)),
                ('name_key', models.TextField(editable=False)),
                ('slug', models.SlugField(db_index=False, editable=False, max_length=60)),
                ('low_wins', models.BooleanField(default=False, verbose_name='the lowest score wins')),
            ],
        ),
        migrations.CreateModel(
            name='GameAlias',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=120)),
                ('name_key', models.TextField()),
                ('merged_id', models.BigIntegerField(blank=True, null=True)),
            ],
            options={
                'verbose_name_plural': 'game aliases',
            },
        ),
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('state', models.CharField(choices=[('reading', 'Being read'), ('preview', 'Awaiting confirmation'), ('running', 'Being imported'), ('done', 'Imported'), ('undone', 'Undone')], max_length=10)),
                ('job_id', models.BigIntegerField(blank=True, null=True)),
                ('title', models.CharField(blank=True, max_length=200)),
                ('options', models.JSONField(blank=True, default=dict)),
                ('details', models.JSONField(blank=True, default=dict)),
                ('counts', models.JSONField(blank=True, default=dict)),
                ('created', models.JSONField(blank=True, default=dict, help_text='The ids of what came with the matches, by kind.')),
            ],
        ),
        migrations.CreateModel(
            name='ImportFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('packed', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='League',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('tier', models.CharField(choices=[('novice', 'Novice league'), ('amateur', 'Amateur league'), ('top', 'Top league')], max_length=10)),
            ],
        ),
        migrations.CreateModel(
            name='Match',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('played_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('reference', models.CharField(blank=True, max_length=200)),
                ('forfeit', models.BooleanField(default=False)),
                ('friendly', models.BooleanField(default=False)),
                ('recorded_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
            ],
            options={
                'verbose_name_plural': 'matches',
            },
        ),
        migrations.CreateModel(
            name='Result',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('team', models.CharField(blank=True, max_length=120)),
                ('score', models.FloatField(blank=True, null=True)),
                ('place', models.PositiveIntegerField(blank=True, null=True)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Round',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveSmallIntegerField()),
                ('paired_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='RuleVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('effective_from', models.DateTimeField(blank=True, null=True)),
                ('parameters', models.JSONField(blank=True, default=dict, help_text="The system's and the leagues', by name.")),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
            ],
            options={
                'ordering': [models.OrderBy(models.F('effective_from'), nulls_first=True)],
            },
        ),
        migrations.CreateModel(
            name='Table',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveSmallIntegerField(help_text='From 0. In a knockout, its place in the bracket.')),
                ('last_match_id', models.BigIntegerField(blank=True, editable=False, null=True)),
            ],
            options={
                'ordering': ['position'],
            },
        ),
        migrations.CreateModel(
            name='Tournament',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('format', models.CharField(choices=[('free', 'Free play'), ('swiss', 'Swiss'), ('round_robin', 'Round robin'), ('knockout', 'Knockout')], default='free', max_length=12, verbose_name='format')),
                ('table_size', models.PositiveSmallIntegerField(default=2, validators=[django.core.validators.MinValueValidator(2), django.core.validators.MaxValueValidator(6)], verbose_name='players at a table')),
                ('planned_rounds', models.PositiveSmallIntegerField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(300)], verbose_name='number of rounds')),
                ('seed_by_rating', models.BooleanField(default=True, verbose_name='seed by rating')),
            ],
        ),
    ]
