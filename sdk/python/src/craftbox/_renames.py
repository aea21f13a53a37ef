"""Renames of things that have no `renamed_from`. A former id of another mod's needs the `edit` permission."""

from wit_world.imports import registry as wit

from . import _check as check
from ._state import only_in


@only_in("init")
def rename_category(former: str, present: str) -> None:
    """Gives the category `present` to whatever still names `former`."""
    wit.rename_category(check.text(former, "former"), check.text(present, "present"))


@only_in("init")
def rename_tag(former: str, present: str) -> None:
    """Makes whatever uses the tag `former`, or adds to it, use or add to `present`."""
    wit.rename_tag(check.text(former, "former"), check.text(present, "present"))


@only_in("init")
def rename_data_key(former: str, present: str) -> None:
    """Renames a key of item data. For all the keys of a mod that was called `old`, rename `"old:*"` to `"*"`."""
    wit.rename_data_key(check.text(former, "former"), check.text(present, "present"))
