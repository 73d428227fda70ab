//! The npm package's functions. `playground/package/index.d.ts` describes them.

mod page;
mod secrets;
mod verdicts;

use js_sys::{JSON, Reflect};
use serde::Serialize;
use serde_json::json;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};

use super::payload::Payload;
use crate::model::Error;
use crate::model::cluster::Release;
use crate::model::formats::names;
use crate::model::wording::quoted;
use crate::project::Apply;
use crate::server::Settings;
use crate::server::rules::{gate_listing, is_verified};

#[wasm_bindgen]
pub fn validate(payload: &JsValue) -> Result<JsValue, JsError> {
    let text = json_text(payload)?;
    let payload = Payload::parse(text.as_bytes())?;
    let settings = Settings::from_json(payload.settings)?;
    payload.review(&settings, |review| to_js(&review.report))?
}

#[wasm_bindgen(js_name = validateManifest)]
pub fn validate_manifest(text: &JsValue, options: &JsValue) -> Result<JsValue, JsError> {
    let text = text.as_string().ok_or_else(|| JsError::new("the manifest must be a string"))?;
    let option = |name: &str| Reflect::get(options, &name.into()).unwrap_or_default();
    let options = verdicts::Options {
        settings: settings(&option("settings"))?,
        old: option("old").as_string(),
        apply: option("apply").as_string().as_deref().map(apply).transpose()?,
        namespace: option("namespace").as_string().as_deref().map(namespace).transpose()?,
        is_complete: option("complete").is_truthy(),
        with_stored: option("stored").is_truthy(),
    };
    to_js(&verdicts::of(without_bom(&text), &options)?)
}

#[wasm_bindgen(js_name = validateSettings)]
pub fn validate_settings(value: &JsValue) -> Result<JsValue, JsError> {
    to_js(&match settings(value) {
        Ok(_) => json!({"valid": true}),
        Err(error) => json!({"valid": false, "message": error.to_string()}),
    })
}

#[wasm_bindgen]
pub fn releases() -> Result<JsValue, JsError> {
    let releases = Release::all().map(|release| {
        json!({
            "version": release.to_string(),
            "verified": is_verified("Pod", release),
            "default": release == Release::NEWEST_VERIFIED,
        })
    });
    to_js(&releases.collect::<Vec<_>>())
}

#[wasm_bindgen]
pub fn gates(value: &JsValue) -> Result<JsValue, JsError> {
    to_js(&gate_listing(&settings(value)?.cluster))
}

fn settings(value: &JsValue) -> Result<Settings, Error> {
    Settings::from_json(&json_text(value)?)
}

/// Node.js leaves the mark in the text of a file.
fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

fn apply(name: &str) -> Result<Apply, Error> {
    Ok(match name {
        "client" => Apply::Client,
        "server" => Apply::Server,
        "helm3" => Apply::Helm3,
        "helm4" => Apply::Helm4,
        "flux" => Apply::Flux,
        "argo" => Apply::Argo,
        _ => {
            let choices = "client, server, helm3, helm4, flux or argo";
            return Err(Error::Input(format!("apply: {} is not {choices}", quoted(name))));
        }
    })
}

fn namespace(name: &str) -> Result<String, Error> {
    match names::dns_label(name) {
        Ok(()) => Ok(name.into()),
        Err(why) => Err(Error::Input(format!("namespace: {} {why}", quoted(name)))),
    }
}

/// Input goes by way of JSON, so that it has the same readers and limits as in the other hosts.
fn json_text(value: &JsValue) -> Result<String, Error> {
    let text = JSON::stringify(value)
        .map_err(|_| Error::Input("the argument cannot be written as JSON".into()))?;
    Ok(text.as_string().unwrap_or_else(|| "null".into()))
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&Serializer::json_compatible())?)
}
