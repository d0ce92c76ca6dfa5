from typing import Any

from django.db.backends.sqlite3 import schema


class DatabaseSchemaEditor(schema.DatabaseSchemaEditor):
    def _remake_table(self, model: Any, *args: Any, **kwargs: Any) -> None:
        """Django's copy of a table would give out again the ids of its newest deleted rows.

        Aliases, the audit log and API clients still know those ids as someone else's.
        """
        table = model._meta.db_table
        with self.connection.cursor() as cursor:
            last_ids = cursor.execute("SELECT seq FROM sqlite_sequence WHERE name = %s", [table]).fetchall()
        super()._remake_table(model, *args, **kwargs)  # type: ignore[misc]
        for (last_id,) in last_ids:
            self.execute("UPDATE sqlite_sequence SET seq = %s WHERE name = %s", [last_id, table])
