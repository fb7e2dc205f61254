# Runs `cargo test`, and keeps its output: stable Rust has no other report.
_owl_log=$OWL_RESULTS/$$
_owl_verb=
for _owl_verb; do
    case $_owl_verb in +* | -q | -v | --quiet | --verbose | --locked | --offline | --frozen) ;;
    *) break ;;
    esac
done
case $_owl_verb in
test | t) unset OWL_RESULTS ;;
*) exec cargo "$@" ;;
esac
for _owl_flag; do
    case $_owl_flag in
    --message-format* | --no-run | --list | --format* | -h | --help) exec cargo "$@" ;;
    esac
done
# Only in one stream is it certain which target each test belongs to. Owl gives a check one stream.
[ /dev/fd/1 -ef /dev/fd/2 ] || exec cargo "$@"
_owl_log=$(mktemp "$_owl_log.XXXXXX") || exec cargo "$@"

# With --quiet no test is named, so it is taken out here, and _owl_show does its work.
_owl_is_quiet=
for _owl_flag; do
    shift
    case $_owl_flag in
    -q | --quiet) _owl_is_quiet=1 ;;
    *) set -- "$@" "$_owl_flag" ;;
    esac
    if [ -n "$_owl_verb" ] && [ "$_owl_flag" = "$_owl_verb" ]; then
        set -- "$@" --message-format=json-render-diagnostics
        _owl_verb=
    fi
done

_owl_show() {
    case $_owl_is_quiet$1 in
    "1test "*" ... ok") printf . ;;
    "1test "*" ... ignored"*) printf i ;;
    "1   Compiling "* | "1    Finished "* | "1     Running "* | "1   Doc-tests "*) ;;
    *) printf '%s\n' "$1" ;;
    esac
}

# The last line ends the loop, since a server that a test left running may keep the pipe open.
{
    cargo "$@" 2>&1
    echo "owl-$$-exit $?"
} | {
    while IFS= read -r _owl_line; do
        case $_owl_line in
        *"owl-$$-exit "*)
            printf %s "${_owl_line%"owl-$$-exit "*}"
            echo "owl-exit ${_owl_line##* }" >&3
            exit "${_owl_line##* }"
            ;;
        '{"reason":"compiler-'* | '{"reason":"build-'*) ;;
        *) _owl_show "$_owl_line" ;;
        esac
        printf '%s\n' "$_owl_line" >&3
    done
    exit 1
} 3>>"$_owl_log.cargo"
