"""A community with one of everything, and the values that stand for `{…}` in the table of routes."""

from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from arenas.adjustments import add_adjustment
from arenas.configuring import change_rules, rule_changes
from arenas.matches import record_match
from arenas.readers.records import Options
from arenas.rulebooks import RuleChange
from arenas.tournaments.entrants import enter_players
from arenas.tournaments.organising import create_tournament
from arenas.tournaments.rounds import pair_round
from communities.claims import claim_player
from communities.invitations import accept_invitation, create_invitation, create_share_link
from communities.members import admit
from communities.models import Role, User
from communities.permissions import Actor
from communities.players import create_player, update_player
from communities.tokens import create_bot_token, create_personal_token
from ratings.uploads import upload
from tests.club import run_jobs

NAME, FORMER_NAME, OUTSIDE_ID = "Zinaida", "Zinny", "steam:777"


def furnish(club):
    player = update_player(club.actor, create_player(club.actor, FORMER_NAME, OUTSIDE_ID), name=NAME)
    other = club.player("Bo")
    return {
        "slug": club.community.slug,
        "player": player.pk,
        "other": other.pk,
        **_people(club, other),
        **_history(club, player),
        **_imports(club),
        **_tournament(club, player, other),
    }


def _people(club, claimed):
    actor, community = club.actor, club.community
    user = User.objects.create_user(f"regular-of-{community.slug}")
    membership = admit(actor, user, Role.MEMBER)
    claim = claim_player(Actor.person(community, user.pk), claimed)
    invitation = create_invitation(actor, skips_approval=True)
    accept_invitation(user, invitation)
    link = create_share_link(actor, f"For {NAME}’s family")
    return {
        "member": membership.pk,
        "claim": claim.pk,
        "invitation": invitation.pk,
        "invitation_secret": invitation.secret,
        "link": link.pk,
        "link_secret": link.secret,
        "personal_token": create_personal_token(user.pk, "Phone", Role.MEMBER)[0].pk,
        "token": create_bot_token(actor, f"{NAME}’s bot", Role.SCORER)[0].pk,
    }


def _history(club, player):
    actor, main = club.actor, club.arena()
    match = record_match(actor, club.draft(NAME, "Bo", scores=[3, 1], reference=f"{NAME} v Bo"))
    entry = club.community.audit_entries.latest("id")
    change_rules(actor, main, RuleChange(parameters={"k": 20}, effective_from=timezone.now()))
    return {
        "match": match.pk,
        "game": match.game_id,
        "entry": entry.pk,
        "adjustment": add_adjustment(actor, main, player.pk, 5, f"{FORMER_NAME} was kind").pk,
        "version": main.versions.exclude(effective_from=None).get().pk,
        "rule_change": rule_changes(main).get().pk,
    }


def _imports(club):
    def sheet(day):
        rows = f"match,date,game,player,place\n{day},{day},Azul,{NAME},1\n{day},{day},Azul,Bo,2\n"
        return [SimpleUploadedFile(f"{NAME}.csv", rows.encode())]

    done = upload(club.actor, sheet("2025-02-01"), Options(), confirmed=True)
    waiting = upload(club.actor, sheet("2025-02-02"), Options())
    run_jobs()
    return {"import": done.pk, "upload": waiting.pk}


def _tournament(club, *players):
    now, day = timezone.now(), timedelta(days=1)
    cup = create_tournament(club.actor, name="Cup", format="swiss", starts_at=now - day, ends_at=now + day)
    enter_players(club.actor, cup, [player.pk for player in players])
    pair_round(club.actor, cup)
    return {"table": cup.rounds.get().tables.get().pk}
