//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Denied, Input, Printer, Summary, in_words, inert_json, omission};
use crate::manifest::{Diagnostic, Severity, Verdict};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub(super) struct Sarif {
    denied: Denied,
    /// The description of each rule that a result has named.
    rules: BTreeMap<String, String>,
    omissions: Vec<String>,
}

impl Sarif {
    pub fn new(denied: Denied) -> Self {
        Self { denied, rules: BTreeMap::new(), omissions: Vec::new() }
    }
}

impl Printer for Sarif {
    fn start(&mut self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"results":["#)
    }

    fn verdict(&mut self, out: &mut dyn Write, input: &Input, verdict: &Verdict) -> io::Result<()> {
        for diagnostic in &verdict.diagnostics {
            let level = match diagnostic.severity {
                _ if self.denied.fails(diagnostic, verdict) => "error",
                Severity::Unchecked => "note",
                _ => "warning",
            };
            let ((id, description), place) = (rule(diagnostic), &diagnostic.place);
            let region = json!({
                "startLine": place.start.line,
                "startColumn": place.start.column,
                "endColumn": place.end_column,
            });
            let result = json!({
                "ruleId": id,
                "level": level,
                "message": message(&in_words(diagnostic, verdict)),
                "locations": [{
                    "physicalLocation": {"artifactLocation": {"uri": uri(input)}, "region": region},
                }],
            });
            let result = inert_json(&result.to_string()).into_owned();
            write!(out, "{}\n{result}", if self.rules.is_empty() { "" } else { "," })?;
            self.rules.insert(id, description);
        }
        self.omissions.extend(omission(verdict));
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        let rules = self
            .rules
            .iter()
            .map(|(id, text)| json!({"id": id, "shortDescription": {"text": text}}));
        let tool = json!({"driver": {
            "name": env!("CARGO_PKG_NAME"),
            "version": env!("CARGO_PKG_VERSION"),
            "rules": Value::from_iter(rules),
        }});
        let notes = summary.notes().into_iter().chain(self.omissions.drain(..));
        let notes = notes.map(|note| json!({"level": "note", "message": message(&note)}));
        let invocations = json!([{"executionSuccessful": summary.complete, "toolExecutionNotifications": Value::from_iter(notes)}]);
        let invocations = inert_json(&invocations.to_string()).into_owned();
        writeln!(
            out,
            "\n],\"columnKind\":\"unicodeCodePoints\",\"tool\":{tool},\"invocations\":{invocations}}}]}}"
        )
    }
}

/// An error goes by the server's reason, and anything else by its severity.
fn rule(diagnostic: &Diagnostic) -> (String, String) {
    let (id, description) = match (diagnostic.severity, diagnostic.finding.reason) {
        (Severity::Error, Some(reason)) => {
            let id = json!(reason).as_str().unwrap_or_default().into();
            return (id, format!("The API server refuses this: {reason}"));
        }
        (Severity::Error, None) => ("Unreadable", "kubectl cannot read this document"),
        (Severity::Warning, _) => ("Warning", "The API server warns of this"),
        (Severity::Dropped, _) => ("Dropped", "kubectl or the API server silently discards this"),
        (Severity::Advice, _) => ("Advice", "The API server accepts this, but it may fail later"),
        (Severity::Unchecked, _) => ("Unchecked", "This object was not checked"),
    };
    (id.into(), description.into())
}

/// In SARIF, single braces mark a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn uri(input: &Input) -> String {
    let path = input.name().replace(std::path::MAIN_SEPARATOR, "/");
    let scheme = match (input.path.is_absolute(), path.starts_with('/')) {
        (false, _) => "",
        (true, true) => "file://",
        (true, false) => "file:///",
    };
    let escaped = path.bytes().map(|byte| match byte {
        b'/' | b'-' | b'.' | b'_' | b'~' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
            char::from(byte).into()
        }
        _ => format!("%{byte:02X}"),
    });
    [scheme.to_string()].into_iter().chain(escaped).collect()
}
