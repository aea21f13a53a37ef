"""The `craftbox` command."""

import signal
import sys

from . import _native


def main() -> None:
    # Python would only note Ctrl-C, and act on it when the command has ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run_command(["craftbox", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
