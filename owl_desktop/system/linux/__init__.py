"""The Linux side of each interface: sysfs, freedesktop.org files and D-Bus."""
