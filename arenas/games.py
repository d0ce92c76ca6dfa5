"""Adding and changing games, and finding them again by a former name."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from arenas.limits import check_game_count
from arenas.models import Game, GameAlias
from communities import audit
from communities.models import Community
from communities.names import clean_name, find_by_name, name_keys
from communities.permissions import Action, Actor
from communities.writing import writing


def game_named(community: Community, name: str) -> Game | None:
    keys = name_keys(name)
    aliases = community.game_aliases.filter(name_key__in=keys).select_related("game")
    by_key = {alias.name_key: alias.game for alias in aliases}
    return find_by_name(by_key | {game.name_key: game for game in community.games.filter(name_key__in=keys)}, name)


def create_game(actor: Actor, name: str, *, low_wins: bool = False) -> Game:
    actor.require(Action.RECORD)
    name = clean_name(name)
    with writing(actor.community.pk):
        _refuse_taken(actor.community, name)
        check_game_count(actor.community.games.count() + 1)
        game = Game.objects.create(community=actor.community, name=name, low_wins=low_wins)
        audit.log(actor, game, "created", after={"name": name})
    return game


def update_game(actor: Actor, game: Game, *, name: str | None = None, low_wins: bool | None = None) -> Game:
    """A renamed game keeps its slug, and its former name as an alias. A new direction rates its matches again."""
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        game = actor.community.games.get(pk=game.pk)
        before = {"name": game.name, "low_wins": game.low_wins}
        if name not in (None, game.name):
            _rename(game, clean_name(str(name)))
        if low_wins is not None:
            game.low_wins = low_wins
        if (after := {"name": game.name, "low_wins": game.low_wins}) != before:
            game.save()
            audit.log(actor, game, "changed", before=before, after=after)
    return game


def delete_game(actor: Actor, game: Game) -> None:
    """For one that was never played."""
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        game = actor.community.games.get(pk=game.pk)
        audit.log(actor, game, "deleted", before={"name": game.name})
        game.delete()


def _rename(game: Game, name: str) -> None:
    _refuse_taken(game.community, name, but_for=game)
    if game.name_key not in name_keys(name):
        game.aliases.filter(name_key__in=name_keys(name), merged_id=None).delete()
        GameAlias.objects.get_or_create(
            community=game.community, name_key=game.name_key, defaults={"game": game, "name": game.name}
        )
    game.name = name


def _refuse_taken(community: Community, name: str, but_for: Game | None = None) -> None:
    if (namesake := game_named(community, name)) and namesake != but_for:
        raise ValidationError({"name": _("%(name)s is already a game here.") % {"name": namesake.name}})
