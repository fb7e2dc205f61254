"""The Drivers that Owl has."""

from owl_desktop.agents.driver import Driver
from owl_desktop.core.errors import unknown_name

DRIVERS: tuple[Driver, ...] = ()


def driver_named(name: str) -> Driver:
    for driver in DRIVERS:
        if driver.name == name.casefold():
            return driver
    raise unknown_name("Driver", name, (driver.name for driver in DRIVERS), field="driver")
