"""Telling the author of an uncaught exception, in terms of the mod's own files."""

import linecache
import os
import sys
import traceback
from typing import NoReturn

# The host keeps only the end of standard error, so a report must be short.
_MAX_FRAMES = 8
_MAX_LINE = 160
_MAX_MESSAGE = 1500

# Where the mod's folder is mounted during the build, with a final slash.
_root = "/"


def set_root(main: str) -> None:
    global _root
    _root = os.path.dirname(main) + "/"


def _is_own(file: str) -> bool:
    return file.startswith(_root) and not file.startswith(_root + ".craftbox/")


def keep_sources() -> None:
    """Reads the mod's files into the snapshot, as there are none to read at run time."""
    for module in list(sys.modules.values()):
        file = getattr(module, "__file__", None)
        if file and _is_own(file):
            linecache.getlines(file)


def _frame(file: str, line: int, name: str) -> str:
    source = linecache.getline(file, line).strip()[:_MAX_LINE]
    return f'  File "{file.removeprefix(_root)}", line {line}, in {name}\n' + (f"    {source}\n" if source else "")


def _message(error: BaseException) -> str:
    # Unlike str(), this has a syntax error's place, and "Did you mean" for a misspelt name.
    lines = traceback.TracebackException.from_exception(error, limit=0).format_exception_only()
    return "".join(lines).replace(f'"{_root}', '"').replace(f"({_root}", "(")[:_MAX_MESSAGE].rstrip()


def fail(error: BaseException, culprit: object = None) -> NoReturn:
    """Reports, and traps. `culprit` is the function to point at if none of the mod's is running."""
    places = [
        (frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if _is_own(frame.f_code.co_filename)
    ]
    code = getattr(getattr(culprit, "__wrapped__", culprit), "__code__", None)
    if not places and code and _is_own(code.co_filename):
        places = [(code.co_filename, code.co_firstlineno, code.co_name)]
    report = "Traceback (most recent call last):\n" if places else ""
    if len(places) > _MAX_FRAMES:
        report += f"  ... {len(places) - _MAX_FRAMES} earlier calls\n"
    report += "".join(_frame(*place) for place in places[-_MAX_FRAMES:]) + _message(error)
    print(report, file=sys.__stderr__, flush=True)
    # Letting it propagate would add the SDK's frames, and a panic of the bindings.
    os.abort()
