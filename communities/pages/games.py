"""What admins do to games: rename, turn the scores round, and merge."""

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from arenas.games import update_game
from arenas.merging import merge_games
from communities.pages.access import community_page, page
from communities.pages.editing import under_write_lock
from communities.pages.forms import ChoiceForm, GameForm
from communities.pages.listing import searched
from communities.pages.submitting import posted, refusals_as_messages, refusals_on
from communities.permissions import Action, Actor
from ratings.pages.merged_games import follows_merged_games


@community_page(Action.ADMINISTER)
@follows_merged_games
@under_write_lock
def edit(request: HttpRequest, actor: Actor, game: str) -> HttpResponse:
    edited = actor.community.games.get(slug=game)
    form = GameForm(posted(request), initial=model_to_dict(edited))
    if form.is_valid():
        with refusals_on(form):
            update_game(actor, edited, **form.changes)
            messages.success(request, _("Game saved."))
            return redirect("game-edit", actor.community.slug, game)
    aliases = edited.aliases.exclude(name=edited.name).order_by("id")
    return page(request, actor, "communities/game_edit.html", game=edited, form=form, aliases=aliases)


@community_page(Action.ADMINISTER)
def merge(request: HttpRequest, actor: Actor, game: str) -> HttpResponse:
    source = actor.community.games.get(slug=game)
    others = actor.community.games.exclude(pk=source.pk)
    target = ChoiceForm(request.GET, others).chosen
    if target is None:
        return page(request, actor, "communities/merge_choose.html", source=source, **searched(request, others))
    if request.method == "POST":
        with refusals_as_messages(request):
            merge_games(actor, source, target)
            messages.success(request, _("%(source)s is merged into %(target)s.") % {"source": source, "target": target})
            return redirect("game-edit", actor.community.slug, target.slug)
    matches = source.matches.count()
    return page(request, actor, "communities/game_merge.html", source=source, target=target, matches=matches)
