"""The entry point of the `symlearn` command."""

import sys

INTERRUPTED = 130


def main() -> None:
    try:
        from . import cli

        cli.main()
    except KeyboardInterrupt:  # while the commands are still loading
        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    main()
