"""The schemas of the events, generated from their types."""

import re
from typing import Annotated, Any, get_args

from marshmallow import Schema

from kockapoker.api.schemas.generated import build_schema
from kockapoker.rules.event_types import BaseEvent, Event
from kockapoker.rules.json_types import OptionsJson

# Every release's `created` event has these. Games from earlier releases lack the other options.
_FIRST_OPTIONS = {"ruleset", "house_rules", "dice_source", "turn_seconds", "visibility"}


def _schema(name: str, event: Any, type_field: Any) -> type[Schema]:
    later = OptionsJson.__required_keys__ - _FIRST_OPTIONS if "ruleset" in event.__annotations__ else set()
    required = event.__required_keys__ - later | {"seq", "type", "at"}
    return build_schema(f"{name}Event", event.__annotations__ | {"type": type_field}, required)


def _type_of(event: Any) -> str:
    return str(get_args(event.__annotations__["type"])[0])


EVENTS = {
    _type_of(event): _schema(event.__name__, event, Annotated[str, (_type_of(event),), event.__doc__])
    for event in get_args(Event)
}
# The pattern excludes the known types, so that every event matches exactly one schema of `oneOf`.
_UNKNOWN_TYPE = re.compile(f"^(?!({'|'.join(EVENTS)})$).*$")
UnknownEvent = _schema(
    "Unknown", BaseEvent, Annotated[str, _UNKNOWN_TYPE, "A type from a later release. Ignore this event."]
)

# Validators that follow the discriminator need a mapping for every schema, so the fallback has one too.
_REFERENCES = {
    kind: f"#/components/schemas/{schema.__name__}"
    for kind, schema in (EVENTS | {"unknown": UnknownEvent}).items()
}
ANY_EVENT = {
    "description": "An event. Ignore types that you don't know, since later releases may add some.",
    "oneOf": [{"$ref": reference} for reference in _REFERENCES.values()],
    "discriminator": {"propertyName": "type", "mapping": _REFERENCES},
}
