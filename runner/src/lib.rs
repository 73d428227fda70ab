//! A waPC host for the policy module, on an interpreter that is quick to build.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use kubeverdict::hosts::policy::Reply;
use wasmi::{Caller, Config, Engine, Error, Extern, Linker, Memory, Module, Store};

/// Where `make` has left a module. It builds quicker ones for `make test`.
pub fn built(module: &str) -> PathBuf {
    let shipped = || concat!(env!("CARGO_MANIFEST_DIR"), "/../dist").into();
    std::env::var_os("KUBEVERDICT_DIST").map_or_else(shipped, PathBuf::from).join(module)
}

/// A compiled policy module.
pub struct Policy {
    module: Module,
    linker: Linker<Call>,
}

/// One call, as the module's imports see it.
struct Call {
    operation: &'static str,
    payload: Vec<u8>,
    answer: Vec<u8>,
}

impl Policy {
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = fs::read(path)
            .with_context(|| format!("cannot read {}; `make policy` builds it", path.display()))?;
        // wasmtime has room for more frames than this interpreter allows by default.
        let engine = Engine::new(Config::default().set_max_recursion_depth(4000));
        let module = Module::new(&engine, bytes)
            .with_context(|| format!("{} is not a WebAssembly module", path.display()))?;
        let mut linker = Linker::new(&engine);
        linker.func_wrap("wapc", "__guest_request", give_request)?;
        linker.func_wrap("wapc", "__guest_response", take_answer)?;
        linker.func_wrap("wapc", "__guest_error", take_answer)?;
        Ok(Self { module, linker })
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    pub fn validate(&self, payload: &[u8]) -> Result<Reply> {
        Ok(serde_json::from_slice(&self.call("validate", payload)?)?)
    }

    /// Calls a waPC function in a new instance, as policy-server does for each request.
    pub fn call(&self, operation: &'static str, payload: &[u8]) -> Result<Vec<u8>> {
        let lengths = (u32::try_from(operation.len())?, u32::try_from(payload.len())?);
        let call = Call { operation, payload: payload.to_vec(), answer: Vec::new() };
        let mut store = Store::new(self.linker.engine(), call);
        let instance = self.linker.instantiate_and_start(&mut store, &self.module)?;
        instance.get_typed_func::<(), ()>(&store, "wapc_init")?.call(&mut store, ())?;
        let guest_call = instance.get_typed_func::<(u32, u32), u32>(&store, "__guest_call")?;
        let succeeded = guest_call.call(&mut store, lengths).context("the module trapped")? == 1;
        let answer = store.into_data().answer;
        if succeeded { Ok(answer) } else { Err(anyhow!("{}", String::from_utf8_lossy(&answer))) }
    }
}

fn memory(caller: &Caller<Call>) -> Result<Memory, Error> {
    let exported = caller.get_export("memory").and_then(Extern::into_memory);
    exported.ok_or_else(|| Error::new("the module exports no memory"))
}

fn give_request(mut caller: Caller<Call>, operation_at: u32, payload_at: u32) -> Result<(), Error> {
    let memory = memory(&caller)?;
    let call = caller.data_mut();
    let (operation, payload) = (call.operation, std::mem::take(&mut call.payload));
    memory.write(&mut caller, operation_at as usize, operation.as_bytes())?;
    Ok(memory.write(&mut caller, payload_at as usize, &payload)?)
}

fn take_answer(mut caller: Caller<Call>, at: u32, length: u32) -> Result<(), Error> {
    let mut answer = vec![0; length as usize];
    memory(&caller)?.read(&caller, at as usize, &mut answer)?;
    caller.data_mut().answer = answer;
    Ok(())
}
