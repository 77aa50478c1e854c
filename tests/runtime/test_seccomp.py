"""The filter for each processor. None of this needs a sandbox on this machine."""

import os
import platform
import re
import struct
from pathlib import Path

import pytest

from ladder.runtime.linux.kernel import ARCHITECTURES
from ladder.runtime.sandbox import allowed_syscalls, seccomp


def run_filter(program, audit_code, number, *arguments):
    data, at, held = (
        struct.pack("=IIQ6Q", number, audit_code, 0, *arguments, *[0] * (6 - len(arguments))),
        0,
        0,
    )
    while True:
        code, if_so, if_not, value = struct.unpack_from("=HBBI", program, 8 * at)
        if code == 0x06:
            return "allowed" if value == 0x7FFF0000 else os.strerror(value & 0xFFFF)
        held = (
            struct.unpack_from("=I", data, value)[0]
            if code == 0x20
            else held & value
            if code == 0x54
            else held
        )
        at += 1 + ((if_so if held == value else if_not) if code == 0x15 else 0)


@pytest.mark.parametrize(("machine", "openat", "socket_call"), [("x86_64", 257, 41), ("aarch64", 56, 198)])
def test_each_processors_filter_in_an_interpreter(machine, openat, socket_call):
    architecture = ARCHITECTURES[machine]
    program, code = seccomp.for_python(architecture, 1234), architecture.audit_code
    kill, clone = (allowed_syscalls.GUARDED[name][architecture.column] for name in ("kill", "clone"))
    assert run_filter(program, code, openat, 0, 0, os.O_RDONLY | os.O_CLOEXEC) == "allowed"
    assert run_filter(program, code, kill, 1234) == run_filter(program, code, clone, 0x3D0F00) == "allowed"
    for call in ((openat, 0, 0, os.O_TRUNC), (kill, 1), (kill, 2**64 - 1), (clone, 17)):
        assert run_filter(program, code, *call) == "Operation not permitted"
    for call in ((code, socket_call), (code, 435), (0x40000003, openat), (code, openat | 2**30)):
        assert run_filter(program, *call) == "Function not implemented"


@pytest.mark.parametrize(
    ("column", "header"),
    [(0, f"{platform.machine()}-linux-gnu/asm/unistd_64.h"), (1, "asm-generic/unistd.h")],
)
def test_call_numbers_are_those_of_the_kernels_headers(column, header):
    if not Path("/usr/include", header).exists() or (column == 0 and platform.machine() != "x86_64"):
        pytest.skip("the kernel's headers are not installed")
    known = dict(re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)", Path("/usr/include", header).read_text()))
    known.setdefault("newfstatat", known.get("fstatat"))
    tables = [
        table for name, table in vars(allowed_syscalls).items() if name.isupper() and type(table) is dict
    ]
    calls = {name: numbers for table in tables for name, numbers in table.items()}
    assert {"read", "execve", "fchmodat"} < set(calls)
    for name, numbers in (calls | {"seccomp": allowed_syscalls.SECCOMP}).items():
        assert str(numbers[column]) == str(known.get(name)), name
