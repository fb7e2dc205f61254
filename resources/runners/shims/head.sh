#!/bin/sh
# Stands in for the program of the same name. A shim first leaves the PATH, so that a version
# manager's own shim, which may come next, cannot lead back here.
# Variables start with _owl, since the program would inherit a change to one of the user's.
_owl_program=${0##*/}
_owl_rest=$PATH:
PATH=
while [ -n "$_owl_rest" ]; do
    _owl_entry=${_owl_rest%%:*}
    _owl_rest=${_owl_rest#*:}
    [ "$_owl_entry" -ef "${0%/*}" ] || PATH=$PATH$_owl_entry:
done
PATH=${PATH%:}
[ -w "${OWL_RESULTS-}" ] || exec "$_owl_program" "$@"
