"""The API's part of the settings."""

from typing import Any

from corsheaders.defaults import default_headers

from config.environment import count, variable

REST_FRAMEWORK: dict[str, Any] = {
    # `communities.api.views` finds token, role and community together, in one statement.
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["communities.api.encoding.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["communities.api.encoding.Renderer"],
    "DEFAULT_SCHEMA_CLASS": "communities.api.schema.Schema",
    "EXCEPTION_HANDLER": "communities.api.errors.answer_error",
    "URL_FORMAT_OVERRIDE": None,
    # For each token, and for each address that sends none. 0 turns the limit off.
    "REQUESTS_PER_MINUTE": variable("LEAGUEHALL_API_RATE", count, "a number of requests a minute", 120_000),
}
SPECTACULAR_SETTINGS: dict[str, Any] = {
    "TITLE": "Leaguehall API",
    "VERSION": "1",
    "DESCRIPTION": (
        "Record matches and read ratings. Send `Authorization: Bearer TOKEN`; "
        "a public community can be read without it. Make a token on a community's *API tokens* page."
    ),
    "TAGS": [{"name": name} for name in ("matches", "arenas", "players", "games", "tournaments")],  # these lead
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_ADD_EXPLICIT_BLANK_NULL_CHOICE": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    # Choices stay where they are used, so two fields called `kind` cannot clash.
    "POSTPROCESSING_HOOKS": [],
    "APPEND_COMPONENTS": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
}
CORS_ALLOW_HEADERS = [*default_headers, "idempotency-key", "if-match", "if-none-match"]
CORS_EXPOSE_HEADERS = ["ETag", "Retry-After", "Idempotent-Replayed"]
