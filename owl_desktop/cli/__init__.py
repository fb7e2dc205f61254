"""The `owl` command.

Scripts run it in loops, so each command imports only what it needs: with the app running, that is
neither Qt nor SQLAlchemy.
"""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    # Nearly all that a command makes lives until it exits, so collecting would only cost time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        from owl_desktop.cli.root import owl

        owl.main(prog_name="owl")
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        gc.freeze()
