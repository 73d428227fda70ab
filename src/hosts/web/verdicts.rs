//! A manifest's verdicts, in the shape that the npm package returns them.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};

use js_sys::JSON;
use serde::Serialize;
use wasm_bindgen::JsValue;

use crate::apply::{Mode, apply, apply_by};
use crate::fleet::Server;
use crate::manifest::{self, Diagnostic, Identity, Status, pairing};
use crate::{Error, Finding, Object, Request, Settings};

#[derive(Serialize)]
pub(super) struct Verdict {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    identity: Option<Identity>,
    line: usize,
    findings: Vec<Placed>,
    omitted: usize,
    approximate: bool,
    update: bool,
    #[serde(with = "serde_wasm_bindgen::preserve", skip_serializing_if = "JsValue::is_undefined")]
    sent: JsValue,
    #[serde(with = "serde_wasm_bindgen::preserve", skip_serializing_if = "JsValue::is_undefined")]
    stored: JsValue,
}

/// What is known only while the object is being judged.
#[derive(Default)]
struct Forms {
    update: bool,
    sent: JsValue,
    stored: JsValue,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Placed {
    severity: &'static str,
    #[serde(flatten)]
    finding: Finding,
    line: usize,
    column: usize,
    end_column: usize,
}

pub(super) fn of(
    text: &str,
    old: Option<&str>,
    mut settings: Settings,
    with_stored: bool,
) -> Result<Vec<Verdict>, Error> {
    let earlier = manifest::objects(old.unwrap_or_default())
        .map_err(|error| Error::Input(format!("the earlier manifest, {error}")))?;
    let earlier: BTreeMap<_, _> =
        earlier.iter().filter_map(|object| Some((pairing::key(object)?, object))).collect();
    if text.contains("CustomResourceDefinition") {
        manifest::read(text, &mut |entry| {
            entry.into_object().map(|object| settings.definitions.add(&object));
        });
    }
    let mode = old.map(|_| Mode::Client);
    let judged = RefCell::new(VecDeque::new());
    let verdicts = manifest::examine(text, 1, false, &|object| {
        let old = pairing::key(&object).and_then(|key| earlier.get(&key).copied());
        let copy = with_stored.then(|| object.clone());
        let report = apply(&settings, object, old, mode);
        let mut forms = Forms { update: old.is_some(), ..Forms::default() };
        if let Some(object) = copy.filter(|_| report.allowed && report.checked) {
            (forms.sent, forms.stored) = (to_js(&object), stored(&settings, object, old, mode));
        }
        judged.borrow_mut().push_back(forms);
        report
    });
    let mut judged = judged.into_inner();
    let verdicts = verdicts.into_iter().filter(|verdict| verdict.status != Status::Empty);
    let shaped = verdicts.map(|verdict| {
        let forms = verdict.identity.as_ref().and_then(|_| judged.pop_front());
        let Forms { update, sent, stored } = forms.unwrap_or_default();
        Verdict {
            status: verdict.status.name(),
            identity: verdict.identity,
            line: verdict.line,
            findings: verdict.diagnostics.into_iter().map(placed).collect(),
            omitted: verdict.omitted,
            approximate: verdict.approximate,
            update,
            sent,
            stored,
        }
    });
    Ok(shaped.collect())
}

fn stored(
    settings: &Settings,
    object: Object,
    old: Option<&Object>,
    mode: Option<Mode>,
) -> JsValue {
    let (server, stored) = (Server::first_of(settings), RefCell::default());
    apply_by(server, object, old, mode, &|request: Request| {
        let report = server.judge(&request);
        stored.replace(request.object.as_ref().map(to_js).unwrap_or_default());
        report
    });
    stored.into_inner()
}

/// `JSON.parse` keeps the order of keys, and takes `__proto__` for a key like any other.
fn to_js(object: &Object) -> JsValue {
    let text = serde_json::to_string(&object.0.root()).unwrap_or_default();
    JSON::parse(&text).unwrap_or_default()
}

fn placed(Diagnostic { severity, finding, place, .. }: Diagnostic) -> Placed {
    let (line, column) = (place.start.line, place.start.column);
    Placed { severity: severity.name(), finding, line, column, end_column: place.end_column }
}
