//! SARIF 2.1.0, for code scanning.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Denied, Input, Printer, Summary, in_words, inert_json, omission, summary_of};
use crate::diagnostic::{Code, Severity};
use crate::project::{Diagnostic, Verdict};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// The name of the taxonomy.
const CODES: &str = "kubeverdict codes";

pub(super) struct Sarif {
    denied: Denied,
    /// The description of each rule that a result has named.
    rules: BTreeMap<String, String>,
    codes: BTreeSet<Code>,
    omissions: Vec<String>,
}

impl Sarif {
    pub fn new(denied: Denied) -> Self {
        Self { denied, rules: BTreeMap::new(), codes: BTreeSet::new(), omissions: Vec::new() }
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
            let ((id, description), code) = (rule(diagnostic), diagnostic.finding.code);
            let region = json!({
                "startLine": diagnostic.line,
                "startColumn": diagnostic.column,
                "endColumn": diagnostic.end_column,
            });
            let location = json!({
                "physicalLocation": {"artifactLocation": {"uri": uri(&input.name())}, "region": region},
            });
            let mut result = json!({
                "ruleId": id,
                "taxa": [{"id": code, "toolComponent": {"name": CODES}}],
                "level": level,
                "message": message(&in_words(diagnostic, verdict)),
                "locations": Vec::from_iter((diagnostic.line > 0).then_some(location)),
            });
            if let Some(other) = diagnostic.finding.related.as_deref()
                && let Some((file, line)) = other.file.as_ref().zip(other.line)
            {
                let artifact = json!({"uri": uri(file)});
                let place = json!({"artifactLocation": artifact, "region": {"startLine": line}});
                let related =
                    json!([{"physicalLocation": place, "message": message(&other.to_string())}]);
                result
                    .as_object_mut()
                    .map(|result| result.insert("relatedLocations".into(), related));
            }
            self.codes.insert(code);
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
        let taxa = self.codes.iter().map(|&code| {
            let (short, full) = (message(&summary_of(code)), message(&code.explanation()));
            json!({"id": code, "shortDescription": short, "fullDescription": full})
        });
        let taxonomies = json!([{"name": CODES, "taxa": Value::from_iter(taxa)}]);
        let notes = summary.notes().into_iter().chain(self.omissions.drain(..));
        let notes = notes.map(|note| json!({"level": "note", "message": message(&note)}));
        let invocations = json!([{"executionSuccessful": summary.complete, "toolExecutionNotifications": Value::from_iter(notes)}]);
        let invocations = inert_json(&invocations.to_string()).into_owned();
        writeln!(
            out,
            "\n],\"columnKind\":\"unicodeCodePoints\",\"tool\":{tool},\"taxonomies\":{taxonomies},\"invocations\":{invocations}}}]}}"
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
        (Severity::Error, None) if diagnostic.finding.code == Code::TEXT_UNREADABLE => {
            ("Unreadable", "kubectl cannot read this document")
        }
        (Severity::Error, None) => ("Failure", "The cluster fails to carry this out"),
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

fn uri(name: &str) -> String {
    let path = name.replace(std::path::MAIN_SEPARATOR, "/");
    let scheme = match (std::path::Path::new(name).is_absolute(), path.starts_with('/')) {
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
