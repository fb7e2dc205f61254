# Puts Owl's hook back in NODE_OPTIONS that the check has replaced.
case ${NODE_OPTIONS-} in
*"${OWL_NODE_OPTION-}"*) ;;
*) export NODE_OPTIONS="${NODE_OPTIONS:+$NODE_OPTIONS }$OWL_NODE_OPTION" ;;
esac
exec node "$@"
