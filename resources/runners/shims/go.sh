# Runs `go test` with -json, keeps the events, and prints what it would have printed.
_owl_log=$OWL_RESULTS/$$
_owl_filter=${OWL_RESULTS%/*}/go-shim/go.awk
_owl_folder=
case ${1-} in
test) ;;
-C) [ "${3-}" = test ] || exec go "$@"; _owl_folder=$2 ;;
*) exec go "$@" ;;
esac
unset OWL_RESULTS
command -v awk >/dev/null || exec go "$@"

_owl_style=quiet
_owl_read_flags() {
    for _owl_flag; do
        case ${_owl_flag#-} in -*) _owl_flag=${_owl_flag#-} ;; esac
        case $_owl_flag in
        -args) break ;;
        -json | -json=true) _owl_style=json ;;
        -v | -v=true | -test.v | -test.v=true) [ $_owl_style = json ] || _owl_style=verbose ;;
        -C | -C=*) [ -n "$_owl_folder" ] || return 1 ;;
        -c | -n | -x | -h | -help | -json=*) return 1 ;;
        -bench | -bench=* | -fuzz | -fuzz=* | -list | -list=* | -test.bench*) return 1 ;;
        -failfast | -failfast=true | -test.failfast) _owl_fails_fast=1 ;;
        esac
    done
}
set -f
_owl_read_flags $(go env -json=false GOFLAGS 2>/dev/null) && _owl_read_flags "$@" || exec go "$@"
_owl_log=$(mktemp "$_owl_log.XXXXXX") || exec go "$@"
if [ "$1" = -C ]; then shift 3; else shift; fi

[ -z "${_owl_fails_fast-}" ] || echo '{"Action":"owl-failfast"}' >>"$_owl_log.go"
# Otherwise mawk holds its input back, and a check that hangs would show nothing.
case $(awk -W version 2>/dev/null </dev/null) in mawk*) _owl_awk='-W interactive' ;; esac
{ go ${_owl_folder:+-C "$_owl_folder"} test -json "$@"; echo $? >"$_owl_log.status"; } |
    OWL_LOG=$_owl_log.go LC_ALL=C awk ${_owl_awk-} -v style=$_owl_style -f "$_owl_filter"
read -r _owl_status <"$_owl_log.status" || exit 1
echo '{"Action":"owl-end"}' >>"$_owl_log.go"
exit "$_owl_status"
