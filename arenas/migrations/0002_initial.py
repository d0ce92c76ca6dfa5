import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('arenas', '0001_initial'),
        ('communities', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='adjustment',
            name='author',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='adjustment',
            name='player',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='adjustments', to='communities.player'),
        ),
        migrations.AddField(
            model_name='arena',
            name='community',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='arenas', to='communities.community'),
        ),
        migrations.AddField(
            model_name='adjustment',
            name='arena',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='adjustments', to='arenas.arena'),
        ),
        migrations.AddField(
            model_name='chair',
            name='player',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='chairs', to='communities.player'),
        ),
        migrations.AddField(
            model_name='entrant',
            name='player',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='communities.player'),
        ),
        migrations.AddField(
            model_name='game',
            name='community',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='games', to='communities.community'),
        ),
        migrations.AddField(
            model_name='arena',
            name='game',
            field=models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='arena', to='arenas.game'),
        ),
        migrations.AddField(
            model_name='arena',
            name='games',
            field=models.ManyToManyField(blank=True, help_text='Choose none to count every game.', related_name='custom_arenas', to='arenas.game', verbose_name='games'),
        ),
        migrations.AddField(
            model_name='gamealias',
            name='community',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='game_aliases', to='communities.community'),
        ),
        migrations.AddField(
            model_name='gamealias',
            name='game',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='aliases', to='arenas.game'),
        ),
        migrations.AddField(
            model_name='import',
            name='community',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='imports', to='communities.community'),
        ),
        migrations.AddField(
            model_name='import',
            name='user',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='fingerprint',
            name='batch',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='fingerprints', to='arenas.import'),
        ),
        migrations.AddField(
            model_name='importfile',
            name='batch',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='files', to='arenas.import'),
        ),
        migrations.AddField(
            model_name='match',
            name='community',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='matches', to='communities.community'),
        ),
        migrations.AddField(
            model_name='match',
            name='game',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.RESTRICT, related_name='matches', to='arenas.game'),
        ),
        migrations.AddField(
            model_name='match',
            name='recorded_by',
            field=models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='fingerprint',
            name='match',
            field=models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='arenas.match'),
        ),
        migrations.AddField(
            model_name='result',
            name='match',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='results', to='arenas.match'),
        ),
        migrations.AddField(
            model_name='result',
            name='player',
            field=models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='results', to='communities.player'),
        ),
        migrations.AddField(
            model_name='ruleversion',
            name='arena',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='arenas.arena'),
        ),
        migrations.AddField(
            model_name='ruleversion',
            name='author',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='league',
            name='version',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='leagues', to='arenas.ruleversion'),
        ),
        migrations.AddField(
            model_name='table',
            name='match',
            field=models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='table', to='arenas.match'),
        ),
        migrations.AddField(
            model_name='table',
            name='round',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='tables', to='arenas.round'),
        ),
        migrations.AddField(
            model_name='chair',
            name='table',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='chairs', to='arenas.table'),
        ),
        migrations.AddField(
            model_name='tournament',
            name='arena',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='tournament', to='arenas.arena'),
        ),
        migrations.AddField(
            model_name='tournament',
            name='community',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tournaments', to='communities.community'),
        ),
        migrations.AddField(
            model_name='tournament',
            name='game',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='tournaments', to='arenas.game'),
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
        migrations.AddField(
            model_name='entrant',
            name='tournament',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='entrants', to='arenas.tournament'),
        ),
        migrations.AddIndex(
            model_name='adjustment',
            index=models.Index(fields=['arena', 'at'], name='adjustment_by_time'),
        ),
        migrations.AddConstraint(
            model_name='adjustment',
            constraint=models.CheckConstraint(condition=models.Q(('amount__range', (-1000000, 1000000))), name='adjustment_in_range'),
        ),
        migrations.AddConstraint(
            model_name='adjustment',
            constraint=models.CheckConstraint(condition=models.Q(('reason', ''), _negated=True), name='adjustment_has_reason'),
        ),
        migrations.AddConstraint(
            model_name='game',
            constraint=models.UniqueConstraint(fields=('community', 'name_key'), name='game_name_unique'),
        ),
        migrations.AddConstraint(
            model_name='game',
            constraint=models.UniqueConstraint(fields=('community', 'slug'), name='game_slug_unique'),
        ),
        migrations.AddConstraint(
            model_name='game',
            constraint=models.CheckConstraint(condition=models.Q(('name_key', ''), _negated=True), name='game_has_name'),
        ),
        migrations.AddIndex(
            model_name='arena',
            index=models.Index(condition=models.Q(('repeat', ''), _negated=True), fields=['ends_at'], name='repeating_seasons'),
        ),
        migrations.AddConstraint(
            model_name='arena',
            constraint=models.UniqueConstraint(fields=('community', 'slug'), name='arena_slug_unique'),
        ),
        migrations.AddConstraint(
            model_name='arena',
            constraint=models.UniqueConstraint(condition=models.Q(('kind', 'main')), fields=('community',), name='one_main_arena'),
        ),
        migrations.AddConstraint(
            model_name='arena',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('game__isnull', False), ('kind', 'game')), models.Q(('game__isnull', True), ('kind__in', ['main', 'tournament', 'season', 'custom'])), _connector='OR'), name='arena_kind_fits_game'),
        ),
        migrations.AddConstraint(
            model_name='arena',
            constraint=models.CheckConstraint(condition=models.Q(('starts_at__lte', models.F('ends_at'))), name='arena_starts_before_end'),
        ),
        migrations.AddConstraint(
            model_name='arena',
            constraint=models.CheckConstraint(condition=models.Q(('min_sides__lte', models.F('max_sides'))), name='arena_sides_in_order'),
        ),
        migrations.AddConstraint(
            model_name='arena',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('kind__in', ['season', 'tournament']), _negated=True), models.Q(('ends_at__isnull', False), ('starts_at__isnull', False)), _connector='OR'), name='event_arena_has_dates'),
        ),
        migrations.AddConstraint(
            model_name='arena',
            constraint=models.CheckConstraint(condition=models.Q(('repeat', ''), ('kind', 'season'), _connector='OR'), name='only_seasons_repeat'),
        ),
        migrations.AddConstraint(
            model_name='gamealias',
            constraint=models.UniqueConstraint(fields=('community', 'name_key'), name='game_alias_unique'),
        ),
        migrations.AddIndex(
            model_name='fingerprint',
            index=models.Index(condition=models.Q(('version__isnull', False)), fields=['match'], name='updatable_fingerprints'),
        ),
        migrations.AddIndex(
            model_name='result',
            index=models.Index(fields=['player', 'match'], name='result_by_player'),
        ),
        migrations.AddConstraint(
            model_name='result',
            constraint=models.CheckConstraint(condition=models.Q(('place__gte', 1)), name='place_from_one'),
        ),
        migrations.AddConstraint(
            model_name='result',
            constraint=models.CheckConstraint(condition=models.Q(('score__range', (-1.7976931348623157e+308, 1.7976931348623157e+308))), name='score_finite'),
        ),
        migrations.AddConstraint(
            model_name='ruleversion',
            constraint=models.UniqueConstraint(fields=('arena', 'effective_from'), name='one_version_per_moment'),
        ),
        migrations.AddConstraint(
            model_name='ruleversion',
            constraint=models.UniqueConstraint(condition=models.Q(('effective_from', None)), fields=('arena',), name='one_first_version'),
        ),
        migrations.AddConstraint(
            model_name='league',
            constraint=models.UniqueConstraint(fields=('version', 'tier'), name='league_once_per_version'),
        ),
        migrations.AddConstraint(
            model_name='league',
            constraint=models.CheckConstraint(condition=models.Q(('tier__in', ['novice', 'amateur', 'top'])), name='league_tier_known'),
        ),
        migrations.AddConstraint(
            model_name='table',
            constraint=models.UniqueConstraint(fields=('round', 'position'), name='table_position_unique'),
        ),
        migrations.AddConstraint(
            model_name='tournament',
            constraint=models.CheckConstraint(condition=models.Q(('table_size__range', (2, 6))), name='table_size_in_range'),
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
        migrations.AddConstraint(
            model_name='entrant',
            constraint=models.UniqueConstraint(fields=('tournament', 'player'), name='enter_once'),
        ),
    ]
