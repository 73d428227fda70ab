//! A waPC host for the policy module, on an interpreter that is quick to build.

mod cluster;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
pub use cluster::Cluster;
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
    cluster: Cluster,
    /// To the last host call.
    host_answer: Result<Vec<u8>, String>,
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
        linker.func_wrap("wapc", "__host_call", host_call)?;
        for name in ["__host_response", "__host_error"] {
            linker.func_wrap("wapc", name, give_host_answer)?;
            let length = |caller: Caller<Call>| caller.data().host_bytes().len() as u32;
            linker.func_wrap("wapc", &format!("{name}_len"), length)?;
        }
        Ok(Self { module, linker })
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    pub fn validate(&self, payload: &[u8]) -> Result<Reply> {
        self.validate_in(&Cluster::default(), payload)
    }

    pub fn validate_in(&self, cluster: &Cluster, payload: &[u8]) -> Result<Reply> {
        Ok(serde_json::from_slice(&self.call_in(cluster.clone(), "validate", payload)?)?)
    }

    pub fn call(&self, operation: &'static str, payload: &[u8]) -> Result<Vec<u8>> {
        self.call_in(Cluster::default(), operation, payload)
    }

    /// Calls a waPC function in a new instance, as policy-server does for each request.
    fn call_in(
        &self,
        cluster: Cluster,
        operation: &'static str,
        payload: &[u8],
    ) -> Result<Vec<u8>> {
        let lengths = (u32::try_from(operation.len())?, u32::try_from(payload.len())?);
        let (payload, host_answer) = (payload.to_vec(), Ok(Vec::new()));
        let call = Call { operation, payload, answer: Vec::new(), cluster, host_answer };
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
    caller.data_mut().answer = read(&caller, at, length)?;
    Ok(())
}

fn read(caller: &Caller<Call>, at: u32, length: u32) -> Result<Vec<u8>, Error> {
    let mut bytes = vec![0; length as usize];
    memory(caller)?.read(caller, at as usize, &mut bytes)?;
    Ok(bytes)
}

/// The binding and the namespace come first, and are always Kubewarden's for Kubernetes.
#[expect(clippy::too_many_arguments, reason = "waPC's signature")]
fn host_call(
    mut caller: Caller<Call>,
    _: u32,
    _: u32,
    _: u32,
    _: u32,
    operation_at: u32,
    operation_length: u32,
    payload_at: u32,
    payload_length: u32,
) -> Result<u32, Error> {
    let operation = read(&caller, operation_at, operation_length)?;
    let payload = read(&caller, payload_at, payload_length)?;
    let call = caller.data_mut();
    call.host_answer = call.cluster.call(&String::from_utf8_lossy(&operation), &payload);
    Ok(call.host_answer.is_ok().into())
}

fn give_host_answer(mut caller: Caller<Call>, at: u32) -> Result<(), Error> {
    let bytes = caller.data().host_bytes().to_vec();
    Ok(memory(&caller)?.write(&mut caller, at as usize, &bytes)?)
}

impl Call {
    fn host_bytes(&self) -> &[u8] {
        self.host_answer.as_ref().map_or_else(String::as_bytes, Vec::as_slice)
    }
}
