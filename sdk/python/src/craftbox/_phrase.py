"""Reasons that can be translated."""

from . import _check as check

# Divides the parts, as the WIT's `verdict` describes.
_SEPARATOR = "\x1f"


def phrase(text: str, key: str, /, **arguments: object) -> str:
    """A reason to refuse or to wait, which a player reads in their own language.

    It is the message `key` of the mod's Fluent files, with these arguments; or `text`, where there is no translation.
    """
    parts = [check.text(text, "text"), check.text(key, "key")]
    parts += [f"{name}={value}" for name, value in arguments.items()]
    return _SEPARATOR.join(part.replace(_SEPARATOR, " ") for part in parts)
