# packaging/for_linux.py defines the owl_* macros.
Name: owl-desktop
Version: %{owl_version}
Release: 1
Summary: Runs coding agents while you are away from the keyboard
License: MIT
Requires: git-core >= 2.38
Recommends: bubblewrap, socat

# The libraries inside are Owl's own: the package neither offers nor asks for them.
AutoProv: no
%global __requires_exclude ^(%{owl_libraries})[(]
%global __requires_exclude_from ^/opt/owl/_internal/owl_desktop/
# Stripping would cut off the Python code, which follows the end of each program.
%global __os_install_post %{nil}
%global debug_package %{nil}
%global _build_id_links none
%global _binary_payload w6T0.xzdio

%description
Owl keeps a queue of Jobs for your coding agents, and works through it while
your computer is idle. It freezes them the moment you come back.

%install
cp -a "%{owl_tree}/." "%{buildroot}"

%files
/opt/owl
/usr/bin/owl
/usr/share/applications/owl.desktop
/usr/share/icons/hicolor/*/apps/owl.*
/usr/share/metainfo/*.metainfo.xml
%dir /usr/share/doc/owl-desktop
%license /usr/share/doc/owl-desktop/*
