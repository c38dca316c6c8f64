"""Compares the ctypes declarations with shoal.h."""

import ctypes
import os
import re
import subprocess
from pathlib import Path

import shoal
from shoal import _abi

HEADER = Path(__file__).parents[2] / "host/include/shoal/shoal.h"
CODE = re.sub("//.*", "", HEADER.read_text())
NEED_THE_CALLERS_CONTEXT = {"draw", "gl_buffers"}
SCALARS = {"bool": ctypes.c_bool, "int": ctypes.c_int, "int32_t": ctypes.c_int32, "uint8_t": ctypes.c_uint8,
           "uint32_t": ctypes.c_uint32, "uint64_t": ctypes.c_uint64, "size_t": ctypes.c_size_t,
           "float": ctypes.c_float, "double": ctypes.c_double, "ShoalBackend": ctypes.c_int, "void": None}


def test_structs_and_enums_match_the_c_compiler(tmp_path):
    claims = [f"SHOAL_BAD_INPUT == {_abi.BAD_INPUT}"]
    for prefix, names in ("BACKEND", _abi.BACKENDS), ("KEY", _abi.KEY_TYPES), ("QUERY", _abi.QUERY_KINDS):
        claims += [f"SHOAL_{prefix}_{name.upper()} == {number}" for number, name in enumerate(names)]
        assert len(re.findall(rf"^ +SHOAL_{prefix}_", CODE, re.MULTILINE)) == len(names)
    structs = [struct for struct in ctypes.Structure.__subclasses__() if struct.__module__ == _abi.__name__]
    for struct in structs:
        name = f"Shoal{struct.__name__}"
        claims.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
        for field, kind in struct._fields_:
            member = f"(({name} *)0)->{field}"
            element = getattr(kind, "_type_", None) if issubclass(kind, ctypes.Array) else kind
            is_real = element in (ctypes.c_float, ctypes.c_double)
            claims += [f"offsetof({name}, {field}) == {getattr(struct, field).offset}",
                       f"sizeof({member}) == {ctypes.sizeof(kind)}",
                       f"IS_REAL({member}{'' if element is kind else '[0]'}) == {int(is_real)}"]
    source = tmp_path / "claims.c"
    source.write_text(f'#include "{HEADER}"\n'
                      "#define IS_REAL(x) _Generic(x, float: 1, double: 1, default: 0)\n"
                      + "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims))
    result = subprocess.run([os.environ.get("CC", "cc"), "-fsyntax-only", source], capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    assert len(structs) > 10


def fits(declared, kind):
    if "*" not in declared and "[" not in declared:
        return kind is SCALARS[declared.split()[0]]
    target = declared.replace("const ", "").split()[0]
    if target == "char":
        return kind is ctypes.c_char_p
    pointee = getattr(_abi, target.removeprefix("Shoal"), SCALARS.get(target, ctypes.c_int))
    return kind in (ctypes.c_void_p, ctypes.POINTER(pointee))


def test_every_function_has_the_headers_types():
    functions = re.findall(r"^SHOAL_API ([^(]*)shoal_(\w+)\(([^)]*)\)", CODE, re.MULTILINE)
    assert {name for _, name, _ in functions} == set(_abi.SIGNATURES) | NEED_THE_CALLERS_CONTEXT
    for result, name, arguments in functions:
        if name not in NEED_THE_CALLERS_CONTEXT:
            declared = [result] + [argument for argument in arguments.split(",") if argument != "void"]
            assert all(fits(*pair) for pair in zip(declared, _abi.SIGNATURES[name], strict=True)), name
            assert _abi.function(name)


def test_the_version_matches_the_header():
    assert f'#define SHOAL_VERSION "{shoal.__version__}"' in CODE


def test_all_that_is_public_has_a_docstring():
    things = [getattr(module, name) for module in (shoal, shoal.tracks) for name in module.__all__]
    things += [getattr(shoal.World, name) for name in vars(shoal.World) if not name.startswith("_")]
    assert [thing for thing in things if not thing.__doc__ and not hasattr(thing, "itemsize")] == []
