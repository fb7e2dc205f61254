"""The `owl` command.

Scripts run it in loops, so each command imports only what it needs: with the app running, that is
neither Qt nor SQLAlchemy.
"""


def main() -> None:
    try:
        from owl_desktop.cli.root import owl
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    owl.main(prog_name="owl")
