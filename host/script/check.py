"""Runs the scripts through one binding's runner, and compares what it says with the right answers.

    check.py play FOLDER RUNNER...      writes its saves into FOLDER, and then goes on from a copy of them
    check.py reopen FOLDER RUNNER...    goes on from a copy of the saves that another runner has written there

A runner takes the path of a script. For each command it prints `= ` and then its result as JSON, or `! ` and then a
JSON list of the error's code, its message and its diagnostics. With CRAFTBOX_BLESS=1, the answers are rewritten.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
BAD_HANDLE = 1


def tidied(line: str, folder: Path) -> str:
    """Without what may differ: spacing, the order of keys, the folder, and the words for a closed object."""
    mark, value = line[0], json.loads(line[2:])
    if mark == "!" and value[0] == BAD_HANDLE:
        value = value[:1]
    text = json.dumps(value, sort_keys=True, ensure_ascii=False)
    return f"{mark} {text}".replace(str(folder), "@")


def check(name: str, folder: Path, runner: list[str]) -> bool:
    lines = (HERE / f"{name}.txt").read_text("utf-8").splitlines()
    commands = [line for line in lines if line and not line.startswith("#")]
    cache = os.environ.get("CRAFTBOX_CACHE", f"{folder}/cache")
    script = folder / "script.txt"
    text = "".join(f"{line}\n" for line in commands)
    script.write_text(text.replace("@cache", cache).replace("@", str(folder)), "utf-8")
    printed = subprocess.run([*runner, str(script)], stdout=subprocess.PIPE, check=True).stdout.decode()
    said = [tidied(line, folder) for line in printed.split("\n") if line.startswith(("= ", "! "))]

    answers = HERE / f"{name}.answers"
    if os.environ.get("CRAFTBOX_BLESS"):
        answers.write_text("".join(f"{c}\n    {s}\n" for c, s in zip(commands, said, strict=True)), "utf-8")
    right = [line.strip() for line in answers.read_text("utf-8").splitlines()[1::2]]
    wrong = [each for each in zip(commands, right, said, strict=True) if each[1] != each[2]]
    for command, expected, actual in wrong:
        print(f"{command}\n  expected {expected}\n  but got  {actual}")
    print(f"{name}: {len(commands) - len(wrong)} passed, {len(wrong)} failed")
    return not wrong


def main() -> int:
    mode, folder, runner = sys.argv[1], Path(sys.argv[2]).resolve(), sys.argv[3:]
    if mode == "play":
        shutil.copytree(HERE / "surveyor", folder / "surveyor")
        shutil.copy(HERE.parent / "cli/embedded/examples.zip", folder)
        if not check("play", folder, runner):
            return 1
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(folder, copy, dirs_exist_ok=True)
        return 0 if check("reopen", Path(copy), runner) else 1


if __name__ == "__main__":
    sys.exit(main())
