"""A community with one of everything, so that any route in the OpenAPI document can be given real ids."""

import re
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from arenas.adjustments import add_adjustment
from arenas.configuring import change_rules, create_arena, rule_changes
from arenas.readers.records import Options
from arenas.rulebooks import RuleChange
from arenas.tournaments.entrants import enter_players
from arenas.tournaments.organising import create_tournament
from arenas.tournaments.progress import Progress
from communities.claims import claim_player
from communities.founding import found_community
from communities.invitations import create_invitation, create_share_link
from communities.members import admit
from communities.models import Role, User
from communities.permissions import Actor
from communities.tokens import create_personal_token
from ratings import uploads
from ratings.seeding import seed_and_pair
from tests.club import START, Club, run_jobs

PARAMETER = re.compile(r"([\w-]+)/\{(\w+)\}")


class Furnished:
    """`ids` is keyed by the step of the path that comes before the id. Its arenas' slugs are like any other's."""

    def __init__(self, slug, is_public=False):
        self.owner = User.objects.create_user(f"{slug}-owner")
        self.community = found_community(self.owner, slug, is_public=is_public)
        self.secret = create_personal_token(self.owner.pk, "Phone", Role.OWNER)[1]
        self.club = Club(self.community)
        self.players = [self.club.player(f"{name} of {slug}") for name in ("Ada", "Boris", "Cy", "Dee")]
        self.games = [self.club.game(), self.club.game("Go")]
        self.ids = {"communities": slug, "games": self.games[0].pk, "head-to-head": self.players[1].pk}
        self.ids |= self._history() | self._people() | self._tournament() | self._upload()

    def parameters(self, path):
        return {name: self.ids[step] for step, name in PARAMETER.findall(path)}

    def _history(self):
        actor, names = self.club.actor, [player.name for player in self.players]
        arena = create_arena(actor, "custom", name="Ladder")
        self.club.play(*names, scores=[9, 7, 7, 1])
        match = self.club.play(names[0], names[1])
        entry = self.community.audit_entries.latest("id")
        change_rules(actor, arena, RuleChange(parameters={"goal_gap": 2000}, effective_from=START + timedelta(days=1)))
        return {
            "players": self.players[0].pk,
            "matches": match.pk,
            "audit": entry.pk,
            "arenas": arena.slug,
            "versions": arena.versions.last().pk,
            "rule-changes": rule_changes(arena).get().pk,
            "adjustments": add_adjustment(actor, arena, self.players[0].pk, 5, "Carried over").pk,
        }

    def _people(self):
        actor, user = self.club.actor, User.objects.create_user(f"{self.community.slug}-member")
        return {
            "members": admit(actor, user, Role.MEMBER).pk,
            "claims": claim_player(Actor.person(self.community, user.pk), self.players[3]).pk,
            "invitations": create_invitation(actor).pk,
            "share-links": create_share_link(actor, "Hall").pk,
        }

    def _tournament(self):
        actor, dates = self.club.actor, {"starts_at": START, "ends_at": timezone.now() + timedelta(days=1)}
        self.tournament = create_tournament(actor, name="Cup", format="swiss", game_id=self.games[0].pk, **dates)
        enter_players(actor, self.tournament, [player.pk for player in self.players])
        seed_and_pair(actor, self.tournament)
        table = Progress(self.tournament).latest.tables[0]
        return {"tournaments": "cup", "entrants": self.players[0].pk, "rounds": 1, "tables": table.id}

    def _upload(self):
        sheet = SimpleUploadedFile(
            "club.csv", b"match,date,game,player,score\nm,2025-01-01,Go,A,1\nm,2025-01-01,Go,B,2\n"
        )
        batch = uploads.upload(self.club.actor, [sheet], Options())
        run_jobs()
        return {"imports": batch.pk}
