//! Keeps the values of Secrets and env vars out of every output.
//!
//! No rule quotes such a value where it belongs. But a slip in the text, or an alias, puts it where
//! a rule sees a key or a name, and a custom resource's schema may quote any field. So whatever is
//! said about a document passes through what that document [withholds](Withheld).

mod withheld;
mod zones;

#[cfg(any(feature = "crds", feature = "yaml"))]
pub(crate) use withheld::HIDDEN;
pub(crate) use withheld::Withheld;
#[cfg(feature = "yaml")]
pub(crate) use zones::Zone;
pub(crate) use zones::Zones;

use crate::diagnostic::{Finding, Report};
use crate::model::document::Document;

/// The same object with `HIDDEN` for each such value. Null if it cannot be read.
#[cfg(feature = "crds")]
pub(crate) fn without_values(object: &serde_json::Value) -> serde_json::Value {
    use crate::model::document::{Raw, json};
    let document = json::parse(&object.to_string()).ok().filter(|_| object.is_object());
    let Some(document) = document else { return serde_json::Value::Null };
    let zones = Zones::of(&document);
    let scalars = document.ever_held().filter(|node| !matches!(node.raw(), Raw::List | Raw::Map));
    scalars.filter(|node| zones.at(*node).is_value()).for_each(|it| it.set_raw(Raw::Text(HIDDEN)));
    serde_json::to_value(document.root()).unwrap_or_default()
}

/// For every host. What only the source text can tell is left to `manifest::disclosure`.
pub(crate) fn conceal(report: &mut Report, document: &Document, is_custom: bool) {
    if report.findings_mut().next().is_none() {
        return;
    }
    let zones = Zones::of(document);
    let strays = zones.strays();
    // The items of a long list tend to have the same fault.
    let (mut said, mut shown) = (String::new(), String::new());
    for finding in report.findings_mut().filter(|_| !strays.is_empty()) {
        if finding.message != said {
            (shown, said) = (strays.sentence(&finding.message), finding.message.clone());
        }
        (finding.field, finding.message) = (strays.name(&finding.field), shown.clone());
    }
    if is_custom {
        let values = zones.values();
        let may_quote_one = |finding: &&mut Finding| finding.field.split('.').any(zones::may_hold);
        for finding in report.findings_mut().filter(may_quote_one) {
            finding.message = values.sentence(&finding.message);
        }
    }
}
