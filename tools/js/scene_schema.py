"""Prints the JSON Schema of a scene, from which `npm run types` makes the types that the page imports as scene.js."""

import json
from typing import Any

import msgspec

from bandit_tui.game.web.model.scene import Cell, Part, Scene
from bandit_tui.kit.text import Line


def scene_schema() -> dict[str, Any]:
    (_, line, cell, *parts), types = msgspec.json.schema_components([Scene, Line, Cell, *Part.__subclasses__()])
    del types["Span"]["properties"]["target"]  # which only the terminal uses
    for struct in types.values():
        struct["required"] = list(struct["properties"])  # a field is sent even if it has its default
    types["Line"] = line
    types["Cell"] = cell
    types["Part"] = {"oneOf": parts}
    types["Action"] = {"type": "object", "additionalProperties": True}  # the page adds to it, and sends it back
    return {"title": "SceneTypes", "type": "object", "$defs": types}


def with_older_tuples(schema: dict[str, Any]) -> dict[str, Any]:
    """json2ts does not know `prefixItems`, and would make each tuple a `never[]`, which passes any check."""
    if "prefixItems" in schema:
        schema["items"] = schema.pop("prefixItems")
    return schema


if __name__ == "__main__":
    text = json.dumps(scene_schema())
    print(json.dumps(json.loads(text, object_hook=with_older_tuples)))
