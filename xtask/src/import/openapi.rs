//! The kinds in an OpenAPI document, and the fields of every type that they reach.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value};

use super::merges;
use crate::catalog::Fact;

/// These have object metadata, but exist only as the body of a subresource.
const SUBRESOURCE_KINDS: [&str; 3] = ["Eviction", "Scale", "TokenRequest"];

#[derive(Default)]
pub struct Schema {
    pub kinds: Vec<Fact<3>>,
    pub fields: Vec<Fact<3>>,
    pub merges: Vec<Fact<3>>,
}

pub fn read(text: &str) -> Result<Schema> {
    let document: Value = serde_json::from_str(text)?;
    let definitions = ["definitions", "$defs"]
        .iter()
        .find_map(|key| document[key].as_object())
        .context("the document has no definitions")?;
    let mut schema = Schema::default();
    let mut pending = Vec::new();
    for (name, definition) in definitions {
        if let Some((api_version, kind)) = top_level_kind(definition) {
            schema.kinds.push([api_version, kind.into(), type_name(name)]);
            pending.push(name.as_str());
        }
    }
    let mut seen = BTreeSet::new();
    while let Some(name) = pending.pop() {
        if !seen.insert(name) {
            continue;
        }
        for (field, property) in definitions[name]["properties"].as_object().into_iter().flatten() {
            let shape =
                shape(property, definitions, &mut pending).context(format!("{name}.{field}"))?;
            schema.fields.push([type_name(name), field.clone(), shape]);
            let hints = merges::hints(property, definitions).into_iter();
            schema.merges.extend(hints.map(|hint| [type_name(name), field.clone(), hint]));
        }
    }
    Ok(schema)
}

fn top_level_kind(definition: &Value) -> Option<(String, &str)> {
    let identity = &definition["x-kubernetes-group-version-kind"][0];
    let kind = identity["kind"].as_str()?;
    let has_metadata =
        definition["properties"]["metadata"]["$ref"].as_str()?.ends_with(".ObjectMeta");
    let api_version = format!("{}/{}", identity["group"].as_str()?, identity["version"].as_str()?);
    (has_metadata && !SUBRESOURCE_KINDS.contains(&kind))
        .then(|| (api_version.trim_start_matches('/').into(), kind))
}

/// `io.k8s.api.core.v1.Pod` is `core/v1.Pod`.
fn type_name(definition: &str) -> String {
    let parts: Vec<&str> = definition.rsplit('.').collect();
    format!("{}/{}.{}", parts[2], parts[1], parts[0])
}

fn shape<'a>(
    property: &'a Value,
    definitions: &Map<String, Value>,
    pending: &mut Vec<&'a str>,
) -> Result<String> {
    if let Some((_, name)) = property["$ref"].as_str().and_then(|path| path.rsplit_once('/')) {
        if let Some(scalar) = custom_decoded(name) {
            return Ok(scalar.into());
        }
        if !definitions.contains_key(name) {
            bail!("{name} is not defined");
        }
        pending.push(name);
        return Ok(type_name(name));
    }
    // JSON Schema renderings of the document write `["string", "null"]`.
    let declared = property["type"].as_str().or(property["type"][0].as_str());
    Ok(match (declared.unwrap_or_default(), property["format"].as_str()) {
        ("array", _) => format!("[]{}", shape(&property["items"], definitions, pending)?),
        ("object", _) => {
            format!("{{}}{}", shape(&property["additionalProperties"], definitions, pending)?)
        }
        ("string", Some("byte")) => "bytes".into(),
        ("string", None) => "string".into(),
        ("integer", Some(width @ ("int32" | "int64"))) => width.into(),
        ("number", _) => "float".into(),
        ("boolean", _) => "bool".into(),
        other => bail!("no shape for {other:?}"),
    })
}

/// Types that decode their JSON by hand, whatever OpenAPI says of them.
fn custom_decoded(definition: &str) -> Option<&'static str> {
    Some(match definition.rsplit('.').next()? {
        "Quantity" => "quantity",
        "IntOrString" => "int-or-string",
        "Time" => "time",
        "MicroTime" => "micro-time",
        "RawExtension" | "FieldsV1" | "JSON" => "any",
        union if union.starts_with("JSONSchemaPropsOr") => "any",
        _ => return None,
    })
}
