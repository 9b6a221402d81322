"""The entry point of the `symlearn` command."""

import gc
import sys

INTERRUPTED = 130


def main() -> None:
    gc.set_threshold(100_000)  # a search makes millions of small objects, and this process is ours
    try:
        from . import cli

        cli.main()
    except KeyboardInterrupt:  # while the commands are still loading
        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    main()
