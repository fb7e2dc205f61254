"""Any value of a record's type, read from its definition so that no new field is left out."""

from datetime import UTC

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from msgspec import inspect

quickly = settings(
    max_examples=15,
    deadline=None,
    database=None,
    derandomize=True,
    suppress_health_check=list(HealthCheck),
)

_PLAIN = {
    inspect.NoneType: st.none(),
    inspect.BoolType: st.booleans(),
    inspect.IntType: st.integers(-(2**63), 2**63 - 1),
    inspect.FloatType: st.floats(allow_nan=False, allow_infinity=False),
    inspect.StrType: st.text(st.characters(exclude_categories=["Cs"]), max_size=12),
    inspect.BytesType: st.binary(max_size=12),
    inspect.TimeType: st.times(),
    inspect.DateTimeType: st.datetimes(timezones=st.just(UTC)),
}


def values_of(kind):
    return _values(inspect.type_info(kind))


def _values(info):
    match info:
        case inspect.StructType() | inspect.NamedTupleType():
            return st.builds(info.cls, **{each.name: _values(each.type) for each in info.fields})
        case inspect.UnionType():
            return st.one_of(*map(_values, info.types))
        case inspect.EnumType():
            return st.sampled_from(info.cls)
        case inspect.LiteralType():
            return st.sampled_from(info.values)
        case inspect.TupleType():
            return st.tuples(*map(_values, info.item_types))
        case inspect.VarTupleType():
            return st.lists(_values(info.item_type), max_size=2).map(tuple)
        case inspect.DictType():
            return st.dictionaries(_values(info.key_type), _values(info.value_type), max_size=2)
    return _PLAIN[type(info)]
