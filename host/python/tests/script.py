"""Runs a script of host/script through the Python module's methods."""

import dataclasses
import json
import re
import sys
from pathlib import Path

from craftbox_host import CraftboxError, Loader, Refusal, Runtime, Slot

values = {}
own_slots = {}


def refuse(_call):
    raise Refusal("not today")


def run_own(target, operation, rest):
    n = [int(word) for word in re.findall(r"\d+", rest)]
    slots = [Slot(*n[start : start + 3]) for start in range(1, len(n) - 2, 3)]
    match operation:
        case "!loader":
            return Loader()
        case "!free":
            return target.close()
        case "!functions":
            target.add_function("depth", lambda _call: {"base:depth": 7})
            return target.add_function("closed", refuse)
        case "!find":
            return target.find(n[0], slots)
        case "!put":
            own_slots[n[0]] = slots
            return target.wake(n[0])
        case "!slots":
            return list(own_slots[n[0]])
        case "!craft":
            return target.craft(n[0], own_slots[n[0]], actor=n[2] if len(n) > 2 else None, times=n[1])
        case "!tick" if isinstance(target, Runtime):
            return [dataclasses.astuple(event) for _ in range(n[0]) for event in target.tick(own_slots.get)]
        case "!tick":
            return [dataclasses.astuple(event) for event in target.tick(n[0])]
        case "!progress":
            done = target.progress(n[0])
            return None if done is None else int(done * 1000)
        case "!level":
            return dataclasses.astuple(target.level(*n))
    return getattr(target, operation[1:])(*n)


def run(line):
    name, target, operation, payload, rest = re.fullmatch(r"(?:(\w+) = )?(\S+) (\S+)(?: <(\w+))? ?(.*)", line).groups()
    target, payload = values.get(target), [values[payload]] if payload else []
    rest = re.sub(r"\$([a-z]+)", lambda found: json.dumps(values[found[1]]), rest)
    if operation == "!write":
        Path(rest).write_bytes(*payload)
        values[name] = None
    elif operation == "!read":
        values[name] = Path(rest).read_bytes()
    elif operation.startswith("!"):
        values[name] = run_own(target, operation, rest)
    else:
        method = getattr(target, operation)
        takes_bytes = [key for key, kind in method.__annotations__.items() if kind in ("bytes", bytes)]
        values[name] = method(**dict(zip(takes_bytes, payload, strict=False)), **json.loads(rest or "{}"))
    return values[name]


def shown(value):
    if dataclasses.is_dataclass(value):
        return vars(value)
    return "bytes" if isinstance(value, bytes) else "object"


for command in Path(sys.argv[1]).read_text("utf-8").splitlines():
    try:
        print("=", json.dumps(run(command), default=shown))
    except CraftboxError as error:
        print("!", json.dumps([error.code, str(error), error.diagnostics], default=shown))
