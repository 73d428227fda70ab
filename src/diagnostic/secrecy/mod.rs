//! Keeps the values of Secrets and env vars out of every output.
//!
//! No rule quotes such a value where it belongs. But a slip in the text, or an alias, puts it where
//! a rule sees a key or a name, and a custom resource's schema may quote any field. So whatever is
//! said about a document passes through what that document [withholds](Withheld).

mod withheld;
mod zones;

pub(crate) use withheld::{HIDDEN, Withheld};
pub(crate) use zones::{Zone, Zones};

use crate::diagnostic::{Finding, Report};
use crate::model::document::Document;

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
