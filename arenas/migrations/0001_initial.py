import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('communities', '0001_initial'),
        ('communities', '__first__'),
    ]

    operations = [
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
            name='Game',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=120)),
                ('name_key', models.TextField(editable=False)),
                ('slug', models.SlugField(db_index=False, editable=False, max_length=60)),
                ('low_wins', models.BooleanField(default=False, verbose_name='the lowest score wins')),
                ('community', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='games', to='communities.community')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('community', 'name_key'), name='game_name_unique'), models.UniqueConstraint(fields=('community', 'slug'), name='game_slug_unique'), models.CheckConstraint(condition=models.Q(('name_key', ''), _negated=True), name='game_has_name')],
            },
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
                ('community', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='arenas', to='communities.community')),
                ('game', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='arena', to='arenas.game')),
                ('games', models.ManyToManyField(blank=True, help_text='Choose none to count every game.', related_name='custom_arenas', to='arenas.game', verbose_name='games')),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('repeat', ''), _negated=True), fields=['ends_at'], name='repeating_seasons')],
                'constraints': [models.UniqueConstraint(fields=('community', 'slug'), name='arena_slug_unique'), models.UniqueConstraint(condition=models.Q(('kind', 'main')), fields=('community',), name='one_main_arena'), models.CheckConstraint(condition=models.Q(models.Q(('game__isnull', False), ('kind', 'game')), models.Q(('game__isnull', True), ('kind__in', ['main', 'tournament', 'season', 'custom'])), _connector='OR'), name='arena_kind_fits_game'), models.CheckConstraint(condition=models.Q(('starts_at__lte', models.F('ends_at'))), name='arena_starts_before_end'), models.CheckConstraint(condition=models.Q(('min_sides__lte', models.F('max_sides'))), name='arena_sides_in_order'), models.CheckConstraint(condition=models.Q(models.Q(('kind__in', ['season', 'tournament']), _negated=True), models.Q(('ends_at__isnull', False), ('starts_at__isnull', False)), _connector='OR'), name='event_arena_has_dates'), models.CheckConstraint(condition=models.Q(('repeat', ''), ('kind', 'season'), _connector='OR'), name='only_seasons_repeat')],
            },
        ),
        migrations.CreateModel(
            name='GameAlias',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=120)),
                ('name_key', models.TextField()),
                ('merged_id', models.BigIntegerField(blank=True, null=True)),
                ('community', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='game_aliases', to='communities.community')),
                ('game', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='aliases', to='arenas.game')),
            ],
            options={
                'verbose_name_plural': 'game aliases',
                'constraints': [models.UniqueConstraint(fields=('community', 'name_key'), name='game_alias_unique')],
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
                ('community', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='imports', to='communities.community')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='ImportFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('packed', models.BinaryField()),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='files', to='arenas.import')),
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
                ('community', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='matches', to='communities.community')),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.RESTRICT, related_name='matches', to='arenas.game')),
                ('recorded_by', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name_plural': 'matches',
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
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='fingerprints', to='arenas.import')),
                ('match', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='arenas.match')),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('version__isnull', False)), fields=['match'], name='updatable_fingerprints')],
            },
        ),
        migrations.CreateModel(
            name='Result',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('team', models.CharField(blank=True, max_length=120)),
                ('score', models.FloatField(blank=True, null=True)),
                ('place', models.PositiveIntegerField(blank=True, null=True)),
                ('match', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='results', to='arenas.match')),
                ('player', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='results', to='communities.player')),
            ],
            options={
                'ordering': ['id'],
                'indexes': [models.Index(fields=['player', 'match'], name='result_by_player')],
                'constraints': [models.CheckConstraint(condition=models.Q(('place__gte', 1)), name='place_from_one'), models.CheckConstraint(condition=models.Q(('score__range', (-1.7976931348623157e+308, 1.7976931348623157e+308))), name='score_finite')],
            },
        ),
        migrations.CreateModel(
            name='RuleVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('effective_from', models.DateTimeField(blank=True, null=True)),
                ('parameters', models.JSONField(blank=True, default=dict, help_text="The system's and the leagues', by name.")),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('arena', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='arenas.arena')),
                ('author', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': [models.OrderBy(models.F('effective_from'), nulls_first=True)],
                'constraints': [models.UniqueConstraint(fields=('arena', 'effective_from'), name='one_version_per_moment'), models.UniqueConstraint(condition=models.Q(('effective_from', None)), fields=('arena',), name='one_first_version')],
            },
        ),
        migrations.CreateModel(
            name='League',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('tier', models.CharField(choices=[('novice', 'Novice league'), ('amateur', 'Amateur league'), ('top', 'Top league')], max_length=10)),
                ('version', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='leagues', to='arenas.ruleversion')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('version', 'tier'), name='league_once_per_version'), models.CheckConstraint(condition=models.Q(('tier__in', ['novice', 'amateur', 'top'])), name='league_tier_known')],
            },
        ),
        migrations.CreateModel(
            name='Table',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveSmallIntegerField(help_text='From 0. In a knockout, its place in the bracket.')),
                ('last_match_id', models.BigIntegerField(blank=True, editable=False, null=True)),
                ('match', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='table', to='arenas.match')),
                ('round', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='tables', to='arenas.round')),
            ],
            options={
                'ordering': ['position'],
                'constraints': [models.UniqueConstraint(fields=('round', 'position'), name='table_position_unique')],
            },
        ),
        migrations.CreateModel(
            name='Chair',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='chairs', to='communities.player')),
                ('table', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='chairs', to='arenas.table')),
            ],
            options={
                'ordering': ['id'],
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
                ('arena', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='tournament', to='arenas.arena')),
                ('community', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tournaments', to='communities.community')),
                ('game', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='tournaments', to='arenas.game')),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(('table_size__range', (2, 6))), name='table_size_in_range')],
            },
        ),
        migrations.AddField(
            model_name='round',
            name='tournament',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rounds', to='arenas.tournament'),
        ),
        migrations.AddField(
            model_name='match',
            name='tournament',
            field=models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='matches', to='arenas.tournament'),
        ),
        migrations.CreateModel(
            name='Entrant',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('seed', models.PositiveIntegerField(default=0, help_text='Only the order matters: the lowest is the favourite.')),
                ('withdrawn', models.BooleanField(default=False, help_text='Keeps their results, but is not paired.')),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='communities.player')),
                ('tournament', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='entrants', to='arenas.tournament')),
            ],
            options={
                'ordering': ['seed', 'id'],
                'constraints': [models.UniqueConstraint(fields=('tournament', 'player'), name='enter_once')],
            },
        ),
        migrations.CreateModel(
            name='Adjustment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='date')),
                ('amount', models.FloatField(verbose_name='amount')),
                ('reason', models.CharField(max_length=200, verbose_name='reason')),
                ('author', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('player', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='adjustments', to='communities.player')),
                ('arena', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='adjustments', to='arenas.arena')),
            ],
            options={
                'indexes': [models.Index(fields=['arena', 'at'], name='adjustment_by_time')],
                'constraints': [models.CheckConstraint(condition=models.Q(('amount__range', (-1000000, 1000000))), name='adjustment_in_range'), models.CheckConstraint(condition=models.Q(('reason', ''), _negated=True), name='adjustment_has_reason')],
            },
        ),
        migrations.AddConstraint(
            model_name='round',
            constraint=models.UniqueConstraint(fields=('tournament', 'number'), name='round_number_unique'),
        ),
        migrations.AddIndex(
            model_name='match',
            index=models.Index(fields=['community', 'played_at', 'id'], name='match_by_time'),
        ),
        migrations.AddIndex(
            model_name='match',
            index=models.Index(fields=['game', 'played_at', 'id'], name='match_by_game'),
        ),
        migrations.AddIndex(
            model_name='match',
            index=models.Index(fields=['reference', 'community'], name='match_by_reference'),
        ),
        migrations.AddIndex(
            model_name='match',
            index=models.Index(condition=models.Q(('tournament__isnull', False)), fields=['tournament'], name='match_by_tournament'),
        ),
    ]
