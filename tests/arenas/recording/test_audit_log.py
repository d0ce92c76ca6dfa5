import ast
from pathlib import Path

from django.conf import settings

from arenas.adjustments import add_adjustment
from arenas.configuring import change_rules
from arenas.games import update_game
from arenas.matches import update_match
from arenas.merging import merge_players
from arenas.models import Match
from arenas.pages.audit_wording import SENTENCES
from arenas.rulebooks import RuleChange
from communities import audit
from communities.models import AuditEntry, Role

LOG = "/c/club/log/"


def stories(phone, **query):
    return phone.client.get(LOG, query).context["stories"]


def test_the_log_says_who_changed_what_under_todays_names(phone_of, club):
    scorer = phone_of(Role.SCORER, plays="Sam")
    match = club.play("Rob", "<i>B</i>", scores=[2, 1])
    update_match(scorer.actor, match, club.draft("Rob", "<i>B</i>", scores=[2, 5], at=match.played_at))
    add_adjustment(club.actor, club.arena(), club.player("Rob").pk, -2.5, "Late")
    merge_players(club.actor, club.player("Rob"), club.player("Robert"))
    update_game(club.actor, club.game(), low_wins=True)
    game, merge, _, adjustment, correction, *_ = stories(scorer)
    assert game.changes == [("The lowest score wins", "no", "yes")]
    assert merge.sentence == "The player Rob was merged into Robert."
    assert adjustment.sentence == "The rating of Robert in All games was adjusted by −2.5."
    assert correction.author == "Sam"
    assert correction.changes[0][1:] == tuple(f"Azul · 6 January 2025, 20:00 · Robert 2, <i>B</i> {n}" for n in (1, 5))
    assert "<i>" not in scorer.client.get(LOG).text


def test_new_rules_are_told_by_what_differs(phone, club):
    change_rules(club.actor, club.arena(), RuleChange(parameters={"k": 24}))
    (story,) = stories(phone)
    assert story.sentence == "The rules of All games were changed."
    assert story.changes == [("Points at stake", "32", "24")]


def test_every_verb_that_the_code_logs_has_a_sentence():
    verbs = set()
    for app in "communities", "arenas", "ratings":
        for path in Path(settings.BASE_DIR, app).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.Call) and ast.unparse(node.func) == "audit.log":
                    verbs |= {each.value for each in ast.walk(node.args[2]) if isinstance(each, ast.Constant)}
    assert "merged" in verbs
    assert verbs <= {verb for _, verb in SENTENCES}


def test_an_entry_with_no_details_or_an_unknown_verb_is_still_told(phone, community):
    kinds = [kind for kind in SENTENCES if kind[0] not in ("match", "adjustment")] + [("kettle", "boiled")]
    AuditEntry.objects.bulk_create(AuditEntry(community=community, subject=s, subject_id=1, verb=v) for s, v in kinds)
    told = [story.sentence for story in stories(phone)]
    assert told[0] == "Another change was made: kettle, boiled."
    assert not any("None" in sentence or "%" in sentence for sentence in told)


def test_undo_is_offered_only_where_it_would_work(phone, club):
    match = club.play("A", "B")
    update_match(club.actor, match, club.draft("B", "A"))
    add_adjustment(club.actor, club.arena(), club.player("A").pk, 5, "Bonus")
    (offered,) = [story for story in stories(phone) if story.undo_url]
    assert offered.entry.verb == "changed"
    phone.client.get(offered.undo_url)
    assert club.elos()["B"] == 1016
    assert "Undone" in phone.client.post(offered.undo_url, follow=True).text
    assert club.elos()["B"] == 984
    assert "changed since" in phone.client.post(offered.undo_url, follow=True).text


def test_a_member_sees_and_undoes_their_own_matches(phone_of, club):
    member = phone_of(Role.MEMBER, plays="Me")
    other = club.play("Me", "B")
    member.record("Me", "C", score=[2, 1])
    (own,) = stories(member)
    assert not stories(member, match=other.pk)[0].undo_url
    member.client.post(own.undo_url)
    assert Match.objects.get() == other


def test_paging_shows_each_entry_once(phone, club):
    for _ in range(85):
        audit.log(club.actor, club.community, "changed")
    seen, before = [], ""
    for _ in range(3):
        context = phone.client.get(LOG, {"before": before, "topic": "access"}).context
        seen += [story.entry.pk for story in context["stories"]]
        before = context["older"]
    assert not before
    assert seen == list(AuditEntry.objects.order_by("-id").values_list("id", flat=True))
