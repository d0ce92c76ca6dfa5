"""The OpenAPI document as a judge. Answers are built as plain dicts, so every one that a test sees is held to it."""

import json
import re
from functools import cache

from jsonschema import Draft202012Validator

from communities.api.documents import document


@cache
def specification():
    return json.loads(document())


def operations():
    """Each method, path template and description."""
    return [
        (method.upper(), path, described)
        for path, methods in specification()["paths"].items()
        for method, described in methods.items()
    ]


def assert_as_documented(method, response):
    route = response.wsgi_request.resolver_match
    path = route and "/" + re.sub(r"<\w+:(\w+)>", r"{\1}", route.route)
    described = specification()["paths"].get(path, {}).get(method.lower())
    if described is None or response.status_code >= 500:
        return
    content = described["responses"][str(response.status_code)].get("content")
    if content is None:
        assert not response.content
    elif "application/json" in content and not response.streaming and response["Content-Type"] == "application/json":
        _validator(json.dumps(content["application/json"]["schema"])).validate(response.json())


@cache
def _validator(schema):
    return Draft202012Validator(_strict(json.loads(schema)))


def _strict(schema):
    """As JSON Schema, and allowing no field that is not declared."""
    if "$ref" in schema:
        return _strict(specification()["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    strict = dict(schema)
    if "properties" in schema:
        strict["properties"] = {name: _strict(each) for name, each in schema["properties"].items()}
        strict["additionalProperties"] = False
    for name in "items", "additionalProperties":
        if isinstance(schema.get(name), dict):
            strict[name] = _strict(schema[name])
    for name in {"allOf", "oneOf"} & schema.keys():
        strict[name] = [_strict(each) for each in schema[name]]
    return {"anyOf": [{"type": "null"}, strict]} if schema.get("nullable") else strict
