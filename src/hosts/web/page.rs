//! What only the playground asks. `playground/src/core.d.ts` describes it.

use std::collections::BTreeSet;

use serde_json::json;
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};

use super::{secrets, to_js, without_bom};
use crate::model::{DEFAULT_NAMESPACE, Key, Object};
use crate::project::Source;
use crate::project::apply::is_export;

#[wasm_bindgen(js_name = holdsSecret)]
pub fn holds_secret(text: &str) -> bool {
    secrets::are_in(without_bom(text))
}

#[wasm_bindgen]
pub fn unpaired(old: &str, text: &str, namespace: Option<String>) -> Result<JsValue, JsError> {
    let key_of = |it: &Object| Key::of(it, namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE));
    let anywhere = |key: &Key| Key { namespace: String::new(), ..key.clone() };
    let [old, new] = [old, text].map(|text| Source::new("", without_bom(text)));
    let (mut keys, mut left) = (BTreeSet::new(), Vec::new());
    new.each_object(&mut |object, _| {
        let key = key_of(&object);
        if namespace.is_none() && object.namespace().is_empty() {
            keys.insert(anywhere(&key));
        }
        keys.insert(key);
    });
    old.each_object(&mut |object, line| {
        let key = key_of(&object);
        // An export knows the namespace that a manifest leaves to kubectl.
        let is_paired = keys.contains(&key) || is_export(&object) && keys.contains(&anywhere(&key));
        if key.name.is_empty() || !is_paired {
            left.push(json!({"name": key.to_string(), "line": line}));
        }
    });
    to_js(&left)
}
