"""The `pylex` command."""

import signal
import sys

from pylex._native import run_command


def main() -> int:
    # Python's own handler would only set a flag, which the command never looks at.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
