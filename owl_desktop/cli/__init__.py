"""The `owl` command.

Scripts run it in loops, so each command imports only what it needs: with the app running, that is
neither Qt nor SQLAlchemy.
"""

from owl_desktop.service.workarounds.cli_collector import collect_rarely, skip_collection_at_exit
from owl_desktop.system.encoding import ignore_the_locale


def main() -> None:
    ignore_the_locale()
    collect_rarely()
    try:
        from owl_desktop.cli.root import owl

        owl.main(prog_name="owl")
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        skip_collection_at_exit()
