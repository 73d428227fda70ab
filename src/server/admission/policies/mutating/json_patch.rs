//! JSON Patch as the server has it, which is more lenient than RFC 6902: an index may be negative,
//! and `replace`, `copy` and `test` take a missing key.

use serde_json::Value;

use super::{Fault, named};
use crate::cel::language::policy::Work;

/// The server's limit on all that one patch copies.
const MOST_COPIED_BYTES: usize = 3 << 20;
/// Less than a document may have.
const DEEPEST: usize = 120;

/// No `test` for null passes. One that fails leaves the object as it was.
pub(super) fn apply(
    object: &Value,
    patch: Value,
    source: &str,
    work: &Work,
) -> Result<Value, Fault> {
    let (mut result, mut copied) = (object.clone(), 0);
    for step in patch.as_array().into_iter().flatten() {
        let text = |key| step.get(key).and_then(Value::as_str).unwrap_or_default();
        let (op, path, from) = (text("op"), text("path"), text("from"));
        let missing = |path| {
            Fault::Failed(format!("cannot {op}: the object lacks {}", named("path", path, source)))
        };
        let given = step.get("value").cloned().unwrap_or_default();
        let value = match op {
            "add" | "replace" => given,
            "remove" => {
                remove(&mut result, path).ok_or_else(|| missing(path))?;
                continue;
            }
            "test" => {
                let found = if path.is_empty() { Some(&result) } else { get(&mut result, path) };
                if *found.ok_or_else(|| missing(path))? == given && !given.is_null() {
                    continue;
                }
                return Ok(object.clone());
            }
            "move" => remove(&mut result, from).ok_or_else(|| missing(from))?,
            "copy" => get(&mut result, from).ok_or_else(|| missing(from))?.clone(),
            _ => return Err(Fault::Failed("has an op that JSON Patch lacks".into())),
        };
        let size = value.to_string().len();
        copied += if op == "copy" { size } else { 0 };
        if copied > MOST_COPIED_BYTES {
            return Err(Fault::Failed("copies more than the limit of 3 MiB".into()));
        } else if !work.afford(size) || path.matches('/').count() + depth(&value) > DEEPEST {
            return Err(Fault::Unknown(Work::TOO_MUCH));
        }
        put(&mut result, path, value, op == "replace").ok_or_else(|| missing(path))?;
    }
    Ok(result)
}

fn depth(value: &Value) -> usize {
    let inner = value.as_array().into_iter().flatten();
    let inner = inner.chain(value.as_object().into_iter().flat_map(|map| map.values()));
    1 + inner.map(depth).max().unwrap_or(0)
}

/// The list or map in which `path` ends, and its last key.
fn holder<'v>(root: &'v mut Value, path: &str) -> Option<(&'v mut Value, String)> {
    let mut keys = path.split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~"));
    let mut found = (root, keys.next()?);
    for key in keys {
        let inner = match found.0 {
            Value::Array(items) => {
                index(&found.1, items.len()).and_then(|index| items.get_mut(index))
            }
            other => other.get_mut(&found.1),
        };
        found = (inner?, key);
    }
    Some(found)
}

fn index(key: &str, count: usize) -> Option<usize> {
    let number: isize = key.parse().ok()?;
    let index = usize::try_from(number).ok().or_else(|| count.checked_add_signed(number))?;
    (index < count).then_some(index)
}

fn get<'v>(root: &'v mut Value, path: &str) -> Option<&'v Value> {
    match holder(root, path)? {
        (Value::Array(items), key) => items.get(index(&key, items.len())?),
        (Value::Object(entries), key) => Some(entries.get(&key).unwrap_or(&Value::Null)),
        _ => None,
    }
}

fn remove(root: &mut Value, path: &str) -> Option<Value> {
    match holder(root, path)? {
        (Value::Array(items), key) => index(&key, items.len()).map(|index| items.remove(index)),
        (Value::Object(entries), key) => entries.remove(&key),
        _ => None,
    }
}

fn put(root: &mut Value, path: &str, value: Value, replaces: bool) -> Option<()> {
    if replaces && path.is_empty() {
        *root = value;
        return Some(());
    }
    match holder(root, path)? {
        (Value::Array(items), key) if replaces => {
            let index = index(&key, items.len())?;
            *items.get_mut(index)? = value;
        }
        (Value::Array(items), key) if key == "-" => items.push(value),
        (Value::Array(items), key) => items.insert(index(&key, items.len() + 1)?, value),
        (Value::Object(entries), key) => _ = entries.insert(key, value),
        _ => return None,
    }
    Some(())
}
