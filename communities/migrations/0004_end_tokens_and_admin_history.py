from django.db import migrations


def end_tokens_of_those_who_left(apps, schema_editor):
    tokens = apps.get_model("communities", "Token").objects
    departures = apps.get_model("communities", "AuditEntry").objects.filter(
        subject="membership", verb__in=["left", "removed"]
    )
    for community_id, at, before in departures.values_list("community", "at", "before"):
        held = tokens.filter(owner=(before or {}).get("user_id") or 0, created_at__lte=at)
        held.filter(community=community_id).delete()
        for token in held.filter(community=None):
            token.barred_from.add(community_id)


def forget_names_in_admin_history(apps, schema_editor):
    """Django's own log spelt out players' names where anonymising cannot reach. Who did what, and when, stays."""
    entries = apps.get_model("admin", "LogEntry").objects
    entries.filter(content_type__model__in=["player", "adjustment"]).update(object_repr="—")
    entries.filter(content_type__model="match").update(change_message="")


class Migration(migrations.Migration):
    dependencies = [("admin", "0003_logentry_add_action_flag_choices"), ("communities", "0003_refold_names")]

    operations = [
        migrations.RunPython(end_tokens_of_those_who_left),
        migrations.RunPython(forget_names_in_admin_history),
    ]
