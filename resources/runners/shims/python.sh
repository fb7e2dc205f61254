# Puts Owl's hook back on a PYTHONPATH that the check has replaced.
case :${PYTHONPATH-}: in
*":${OWL_RESULTS%/*}/python:"*) ;;
*) export PYTHONPATH="${OWL_RESULTS%/*}/python${PYTHONPATH:+:$PYTHONPATH}" ;;
esac
exec "$_owl_program" "$@"
