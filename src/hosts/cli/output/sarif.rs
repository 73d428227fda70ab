//! SARIF 2.1.0, for code scanning.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde_json::{Value, json};

use super::places::Places;
use super::ranked::{Rank, Ranked};
use super::{Denied, Input, Printer, Summary, counted, inert_json, omission, summary_of};
use crate::diagnostic::{Code, Severity};
use crate::hosts::cli::tell;
use crate::project::{Diagnostic, Verdict};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// The name of the taxonomy.
const CODES: &str = "kubeverdict codes";
/// GitHub keeps no more of a run, and refuses a file with five times as many.
const MOST_RESULTS: usize = 5000;
const MOST_OMISSIONS: usize = 100;
/// Not `primaryLocationLineHash`: GitHub's upload adds that, and warns of any but its own.
const FINGERPRINT: &str = "kubeverdict/v1";

pub(super) struct Sarif {
    denied: Denied,
    places: Places,
    results: Ranked<String>,
    /// Those that a result has named.
    rules: BTreeMap<String, Rule>,
    omissions: Vec<String>,
}

struct Rule {
    description: String,
    consequence: &'static str,
    codes: BTreeSet<Code>,
}

impl Sarif {
    pub fn new(denied: Denied) -> Self {
        let (places, results) = (Places::new(), Ranked::new(MOST_RESULTS));
        Self { denied, places, results, rules: BTreeMap::new(), omissions: Vec::new() }
    }
}

impl Printer for Sarif {
    fn verdict(&mut self, _: &mut dyn Write, input: &Input, verdict: &Verdict) -> io::Result<()> {
        for diagnostic in &verdict.diagnostics {
            let rank = self.denied.rank(diagnostic, verdict);
            self.results.add(rank, || {
                let (id, description) = rule(diagnostic);
                let result = result(&id, rank, (input, diagnostic, verdict), &mut self.places);
                let (consequence, codes) = (consequence(diagnostic.severity), BTreeSet::new());
                let rule = self.rules.entry(id).or_insert(Rule { description, consequence, codes });
                rule.codes.insert(diagnostic.finding.code);
                inert_json(&result.to_string()).into_owned()
            });
        }
        self.omissions.extend(omission(verdict).filter(|_| self.omissions.len() < MOST_OMISSIONS));
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        write!(out, r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"results":["#)?;
        let mut results = self.results.take();
        results.sort_unstable_by_key(|(number, _)| *number);
        for (index, (_, result)) in results.iter().enumerate() {
            write!(out, "{}\n{result}", if index == 0 { "" } else { "," })?;
        }
        if let left_out @ 1.. = self.results.count() - results.len() {
            let left_out = counted(left_out, "finding");
            let note =
                format!("{left_out} left out, past GitHub's limit of {MOST_RESULTS} results");
            tell(&note);
            self.omissions.push(note);
        }
        let tool = json!({"driver": {
            "name": env!("CARGO_PKG_NAME"),
            "version": env!("CARGO_PKG_VERSION"),
            "rules": Value::from_iter(self.rules.iter().map(|(id, rule)| rule.described(id))),
        }});
        let codes: BTreeSet<&Code> = self.rules.values().flat_map(|rule| &rule.codes).collect();
        let taxa = codes.into_iter().map(|&code| {
            let (short, full) = (message(&summary_of(code)), message(&code.explanation()));
            json!({"id": code, "shortDescription": short, "fullDescription": full})
        });
        let taxonomies = json!([{"name": CODES, "taxa": Value::from_iter(taxa)}]);
        let notes =
            summary.notes().into_iter().chain(summary.excused()).chain(self.omissions.drain(..));
        let notes = notes.map(|note| json!({"level": "note", "message": message(&note)}));
        let invocations = json!([{"executionSuccessful": summary.complete, "toolExecutionNotifications": Value::from_iter(notes)}]);
        let invocations = inert_json(&invocations.to_string()).into_owned();
        writeln!(
            out,
            "\n],\"columnKind\":\"unicodeCodePoints\",\"tool\":{tool},\"taxonomies\":{taxonomies},\"invocations\":{invocations}}}]}}"
        )
    }
}

fn result(
    id: &str,
    rank: Rank,
    (input, diagnostic, verdict): (&Input, &Diagnostic, &Verdict),
    places: &mut Places,
) -> Value {
    let level = match rank {
        Rank::Fails => "error",
        Rank::Warns => "warning",
        Rank::Unchecked => "note",
    };
    let file = places.file(input);
    let region = json!({
        "startLine": diagnostic.line,
        "startColumn": diagnostic.column,
        "endColumn": diagnostic.end_column,
    });
    let location =
        json!({"physicalLocation": {"artifactLocation": {"uri": uri(&file)}, "region": region}});
    let mut result = json!({
        "ruleId": id,
        "taxa": [{"id": diagnostic.finding.code, "toolComponent": {"name": CODES}}],
        "level": level,
        "message": message(&places.in_words(diagnostic, verdict)),
        "locations": Vec::from_iter((diagnostic.line > 0).then_some(location)),
        "partialFingerprints": {FINGERPRINT: places.fingerprint(&file, diagnostic, verdict)},
    });
    if let Some(other) = places.related(diagnostic)
        && let Some((file, line)) = other.file.as_ref().zip(other.line)
        && let Some(result) = result.as_object_mut()
    {
        let place = json!({"artifactLocation": {"uri": uri(file)}, "region": {"startLine": line}});
        let text = message(&other.to_string());
        let related = json!([{"id": 1, "physicalLocation": place, "message": text}]);
        result.insert("relatedLocations".into(), related);
    }
    result
}

impl Rule {
    /// GitHub shows no taxa, so the help explains each code that has come under the rule.
    fn described(&self, id: &str) -> Value {
        let Self { description, consequence, codes } = self;
        let summaries = codes.iter().map(|&code| format!("{code}: {}\n", summary_of(code)));
        let sections = codes.iter().map(|code| format!("## {code}\n\n{}\n", code.explanation()));
        let full = format!("{description}. {consequence} Each message ends with its fault's code.");
        json!({
            "id": id,
            "shortDescription": {"text": description},
            "fullDescription": {"text": full},
            "help": {"text": String::from_iter(summaries), "markdown": String::from_iter(sections)},
        })
    }
}

fn consequence(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "The object cannot be deployed as it is.",
        Severity::Warning => "The object is accepted, and kubectl prints the warning.",
        Severity::Dropped => "The object is deployed without this part.",
        Severity::Advice => {
            "Its Pods or claims may be refused or never start, or it points at nothing."
        }
        Severity::Unchecked => "The server may still refuse it.",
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
