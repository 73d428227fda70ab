//! A manifest's verdicts, in the shape that the npm package returns them.

use js_sys::JSON;
use serde::Serialize;
use wasm_bindgen::JsValue;

use super::without_bom;
use crate::model::Error;
use crate::project::{self, Apply, Change, Diagnostic, Identity, Project, Source, Status};
use crate::server::Settings;

pub(super) struct Options {
    pub settings: Settings,
    pub old: Option<String>,
    pub apply: Option<Apply>,
    pub namespace: Option<String>,
    pub is_complete: bool,
    pub with_stored: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Verdict {
    status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    identity: Option<Identity>,
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    template: Option<String>,
    findings: Vec<Diagnostic>,
    omitted: usize,
    approximate: bool,
    update: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<Change>,
    #[serde(with = "serde_wasm_bindgen::preserve", skip_serializing_if = "JsValue::is_undefined")]
    sent: JsValue,
    #[serde(with = "serde_wasm_bindgen::preserve", skip_serializing_if = "JsValue::is_undefined")]
    stored: JsValue,
    #[serde(skip_serializing_if = "Option::is_none")]
    sent_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stored_text: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    mutations: Vec<Mutation>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Mutation {
    plugin: &'static str,
    before_text: String,
    after_text: String,
}

pub(super) fn of(text: &str, options: &Options) -> Result<Vec<Verdict>, Error> {
    let sources @ [source] = [Source::new("the manifest", text)];
    let mut project = Project::new(&options.settings, &sources);
    if let Some(namespace) = &options.namespace {
        project = project.in_namespace(namespace);
    }
    if let Some(apply) = options.apply {
        project = project.sent_by(apply);
    }
    if let Some(old) = &options.old {
        project = project.after(&[Source::new("the earlier manifest", without_bom(old))])?;
    }
    if options.is_complete {
        project = project.complete();
    }
    if options.with_stored {
        project = project.keeping_objects();
    }
    let verdicts = project.check(source).into_iter();
    Ok(verdicts.filter(|verdict| verdict.status != Status::Empty).map(shaped).collect())
}

fn shaped(verdict: project::Verdict) -> Verdict {
    let [sent, stored] = [verdict.sent, verdict.stored].map(|it| Some(it?.to_json()));
    let mutations = verdict.mutations.iter().map(|it| Mutation {
        plugin: it.plugin,
        before_text: it.before.to_json(),
        after_text: it.after.to_json(),
    });
    Verdict {
        status: verdict.status.to_string(),
        identity: verdict.identity,
        line: verdict.line,
        template: verdict.template,
        findings: verdict.diagnostics,
        omitted: verdict.omitted,
        approximate: verdict.approximate,
        update: verdict.is_update,
        change: verdict.change,
        sent: to_js(sent.as_deref()),
        stored: to_js(stored.as_deref()),
        sent_text: sent,
        stored_text: stored,
        mutations: mutations.collect(),
    }
}

/// `JSON.parse` keeps the order of keys, and takes `__proto__` for a key like any other.
fn to_js(text: Option<&str>) -> JsValue {
    text.and_then(|text| JSON::parse(text).ok()).unwrap_or_default()
}
