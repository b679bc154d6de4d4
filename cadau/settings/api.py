"""The JSON API, its schema and its rate limits."""

from cadau.environment import number

# For each person in each workspace; 0 is no limit.
CADAU_MODEL_CALLS_PER_MINUTE = number("CADAU_MODEL_CALLS_PER_MINUTE", 300, least=0)
CADAU_REQUESTS_PER_MINUTE = number("CADAU_REQUESTS_PER_MINUTE", 0, least=0)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["cadau.api.auth.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["cadau.api.parsers.JSONParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "cadau.api.parsers.OneFormat",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "cadau.api.schema.Schema",
    "EXCEPTION_HANDLER": "cadau.api.problems.handle_exception",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Cadau API",
    "VERSION": "1",
    "DESCRIPTION": (
        "Send `Authorization: Bearer TOKEN`. A token belongs to one person in one workspace and has their role. "
        "Errors are RFC 9457 problems whose `detail` names the cause. Every answer carries an `X-Request-Id`, "
        "which is yours if you sent one."
    ),
    "SCHEMA_PATH_PREFIX": "/api/v1",
    # These come first on the docs page.
    "TAGS": [{"name": name} for name in ("recall", "skills", "tests", "proposals", "conversations", "deposits")],
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_SPLIT_PATCH": False,
    # Choices stay in their fields, so that two of one name never clash.
    "POSTPROCESSING_HOOKS": ["cadau.api.schema.add_shared_answers"],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
}
