import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('arenas', '0001_initial'),
        ('communities', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Publication',
            fields=[
                ('arena', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='publication', serialize=False, to='arenas.arena')),
                ('text', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='StaleMark',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('since', models.BigIntegerField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('arena', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='stale_marks', to='arenas.arena')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('function', models.CharField(max_length=200)),
                ('arguments', models.JSONField(default=dict)),
                ('progress', models.FloatField(default=0)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('leased_until', models.DateTimeField(null=True)),
                ('finished_at', models.DateTimeField(null=True)),
                ('result', models.JSONField(null=True)),
                ('failed', models.BooleanField(default=False)),
                ('community', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='communities.community')),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('finished_at', None)), fields=['id'], name='unfinished_jobs')],
            },
        ),
        migrations.CreateModel(
            name='LeagueChange',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.BigIntegerField()),
                ('before', models.SmallIntegerField(choices=[(0, 'novice'), (1, 'amateur'), (2, 'top')])),
                ('after', models.SmallIntegerField(choices=[(0, 'novice'), (1, 'amateur'), (2, 'top')])),
                ('arena', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='arenas.arena')),
                ('match', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='league_changes', to='arenas.match')),
                ('player', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='%(class)s_set', to='communities.player')),
            ],
            options={
                'indexes': [models.Index(fields=['arena', 'player', 'at'], name='league_change_by_player'), models.Index(fields=['arena', 'at'], name='league_change_by_time')],
                'constraints': [models.CheckConstraint(condition=models.Q(('before', models.F('after')), _negated=True), name='league_changes')],
            },
        ),
        migrations.CreateModel(
            name='LedgerEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.BigIntegerField()),
                ('place', models.SmallIntegerField()),
                ('rating', models.FloatField()),
                ('change', models.FloatField()),
                ('matches', models.IntegerField()),
                ('league', models.SmallIntegerField(choices=[(0, 'novice'), (1, 'amateur'), (2, 'top')])),
                ('top_until', models.BigIntegerField()),
                ('packed', models.BinaryField()),
                ('adjustment', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='ledger', to='arenas.adjustment')),
                ('arena', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='arenas.arena')),
                ('match', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='ledger', to='arenas.match')),
                ('player', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='%(class)s_set', to='communities.player')),
            ],
            options={
                'verbose_name_plural': 'ledger entries',
                'indexes': [models.Index(fields=['arena', 'player', 'at'], name='ledger_by_player'), models.Index(fields=['match'], name='ledger_by_match')],
            },
        ),
        migrations.CreateModel(
            name='Standing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.BigIntegerField()),
                ('rating', models.FloatField()),
                ('points', models.FloatField()),
                ('matches', models.IntegerField()),
                ('league', models.SmallIntegerField(choices=[(0, 'novice'), (1, 'amateur'), (2, 'top')])),
                ('top_until', models.BigIntegerField()),
                ('arena', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='%(class)s_set', to='arenas.arena')),
                ('player', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='%(class)s_set', to='communities.player')),
            ],
            options={
                'indexes': [models.Index(fields=['arena', '-points', 'league', 'top_until'], name='standing_by_points'), models.Index(fields=['arena', 'at'], name='standing_by_time'), models.Index(condition=models.Q(('league', 2)), fields=['top_until'], name='standing_by_lapse')],
                'constraints': [models.UniqueConstraint(fields=('player', 'arena'), name='one_standing'), models.CheckConstraint(condition=models.Q(('league__range', (0, 2))), name='standing_league_known')],
            },
        ),
    ]
