"""Short ways to hand a schema to `avro-schema show`."""

import json
from typing import Any

from support.tools import Argument, Result, run, write


def show(*arguments: Argument, **options: Any) -> Result:
    return run("avro-schema", "show", *arguments, **options)


def shown(*arguments: Argument, **options: Any) -> Any:
    return json.loads(show(*arguments, **options).ok().text)


def from_idl(text: str | bytes, *arguments: Argument) -> Any:
    return shown(write("t.avdl", text), *arguments)


def record(name: str, *fields: dict[str, Any], **attributes: Any) -> dict[str, Any]:
    return {"type": "record", "name": name, "fields": list(fields), **attributes}


def field(name: str, type_: Any, **attributes: Any) -> dict[str, Any]:
    return {"name": name, "type": type_, **attributes}
