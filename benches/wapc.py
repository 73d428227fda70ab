"""A waPC host on wasmtime, the engine of Kubewarden's policy-server."""

import ctypes
import json
from pathlib import Path
from typing import Any, cast

import wasmtime

# Makes the calls that a policy makes, and nothing else.
IDLE_POLICY = """(module
  (import "wapc" "__guest_request" (func $request (param i32 i32)))
  (import "wapc" "__guest_response" (func $response (param i32 i32)))
  (memory (export "memory") 1)
  (func (export "wapc_init"))
  (func (export "__guest_call") (param i32 i32) (result i32)
    (call $request (i32.const 0) (i32.const 8))
    (call $response (i32.const 0) (i32.const 8))
    (i32.const 1)))"""
OPERATION = b"validate"


def no_cluster(*_: int) -> int:
    raise RuntimeError("this host has no cluster")


class Policy:
    """A compiled module."""

    def __init__(self, source: Path | str) -> None:
        config = wasmtime.Config()
        config.epoch_interruption = True  # policy-server's timeout, which slows every loop.
        self.engine = wasmtime.Engine(config)
        self.module = wasmtime.Module(
            self.engine, source.read_bytes() if isinstance(source, Path) else source
        )
        self.linker = wasmtime.Linker(self.engine)
        pair = wasmtime.FuncType([wasmtime.ValType.i32()] * 2, [])
        self.linker.define_func("wapc", "__guest_request", pair, self.give_request)
        self.linker.define_func("wapc", "__guest_response", pair, self.take_answer)
        self.linker.define_func("wapc", "__guest_error", pair, self.take_answer)
        # The host calls are only made with `lookups`, which policy_server.py measures.
        for needed in self.module.imports:
            if needed.name and needed.name.startswith("__host_"):
                kind = cast(wasmtime.FuncType, needed.type)
                self.linker.define_func("wapc", needed.name, kind, no_cluster)
        self.payload = self.answer = b""
        self.start = self.memory_used = 0

    def validate(self, payload: bytes) -> None:
        """In a new instance, as policy-server does for each request."""
        with wasmtime.Store(self.engine) as store:
            store.set_epoch_deadline(1)
            exports = self.linker.instantiate(store, self.module).exports(store)
            memory = cast(wasmtime.Memory, exports["memory"])
            # wasmtime reserves a memory's whole range, so it never moves.
            self.payload, self.start = payload, ctypes.addressof(memory.data_ptr(store).contents)
            cast(wasmtime.Func, exports["wapc_init"])(store)
            guest_call = cast(wasmtime.Func, exports["__guest_call"])
            if guest_call(store, len(OPERATION), len(payload)) != 1:
                raise RuntimeError(self.answer.decode())
            self.memory_used = memory.data_len(store)

    def reply(self) -> Any:
        return json.loads(self.answer)

    def give_request(self, operation_at: int, payload_at: int) -> None:
        ctypes.memmove(self.start + operation_at, OPERATION, len(OPERATION))
        ctypes.memmove(self.start + payload_at, self.payload, len(self.payload))

    def take_answer(self, at: int, length: int) -> None:
        self.answer = ctypes.string_at(self.start + at, length)
