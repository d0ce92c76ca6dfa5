from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from arenas.models import Game
from communities import audit
from communities.models import Community
from communities.names import clean_name, name_key
from communities.permissions import Action, Actor
from communities.writing import writing


def game_named(community: Community, name: str) -> Game | None:
    games, key = Game.objects.filter(community=community), name_key(name)
    return games.filter(name_key=key).first() or games.filter(aliases__name_key=key).first()


def create_game(actor: Actor, name: str, *, low_wins: bool = False) -> Game:
    actor.require(Action.RECORD)
    name = clean_name(name)
    with writing(actor.community.pk):
        if namesake := game_named(actor.community, name):
            raise ValidationError({"name": _("%(name)s is already a game here.") % {"name": namesake.name}})
        game = Game.objects.create(community=actor.community, name=name, low_wins=low_wins)
        audit.log(actor, game, "created", after={"name": name})
    return game
