"""The entry point of the `symlearn` command."""

import gc
import sys

INTERRUPTED = 130


def main() -> None:
    gc.set_threshold(200_000, 20)  # a search makes millions of small objects, and this process is ours
    try:
        from . import cli

        cli.main()
    except KeyboardInterrupt:  # while the commands are still loading
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # or Python would look through them all once more as it exits


if __name__ == "__main__":
    main()
