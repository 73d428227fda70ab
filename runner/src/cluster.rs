//! Answers the policy's host calls from a list of objects, as policy-server does from a cluster.

use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};

/// A clone shares the objects, and the record of calls.
#[derive(Clone, Default)]
pub struct Cluster {
    objects: Arc<[Value]>,
    forbidden: Arc<[String]>,
    calls: Arc<Mutex<Vec<Call>>>,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub operation: String,
    pub request: Value,
    pub answer: Result<Value, String>,
}

impl Cluster {
    pub fn holding(objects: impl IntoIterator<Item = Value>) -> Self {
        Self { objects: objects.into_iter().collect(), ..Self::default() }
    }

    /// Without the right to read these kinds.
    pub fn forbidding(self, kinds: &[&str]) -> Self {
        Self { forbidden: kinds.iter().map(ToString::to_string).collect(), ..self }
    }

    /// Those since the last time.
    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.calls.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn call(&self, operation: &str, payload: &[u8]) -> Result<Vec<u8>, String> {
        let request: Value = serde_json::from_slice(payload).map_err(|error| error.to_string())?;
        let answer = self.answer(operation, &request);
        let call = Call { operation: operation.into(), request, answer: answer.clone() };
        self.calls.lock().unwrap_or_else(PoisonError::into_inner).push(call);
        answer.map(|answer| answer.to_string().into())
    }

    fn answer(&self, operation: &str, request: &Value) -> Result<Value, String> {
        if self.forbidden.iter().any(|kind| request["kind"] == **kind) {
            return Err("forbidden".into());
        }
        let mut of_kind = self.objects.iter().filter(|object| {
            let namespace = object["metadata"]["namespace"].as_str().unwrap_or("default");
            object["kind"] == request["kind"]
                && request["namespace"].as_str().is_none_or(|asked| asked == namespace)
        });
        match operation {
            "can_i" => Ok(json!({"allowed": self.forbidden.is_empty()})),
            "get_resource" => {
                let found = of_kind.find(|object| object["metadata"]["name"] == request["name"]);
                found.cloned().ok_or_else(|| format!("Cannot find {}", request["name"]))
            }
            "list_resources_all" | "list_resources_by_namespace" => {
                let items = of_kind.filter_map(Value::as_object).cloned().map(|mut item| {
                    item.retain(|key, _| key != "apiVersion" && key != "kind");
                    item
                });
                Ok(json!({"items": Vec::from_iter(items)}))
            }
            _ => Err(format!("unknown operation: {operation}")),
        }
    }
}
