//! Helm keeps each release in one Secret: as JSON, compressed, and in base64.

use std::collections::BTreeMap;
use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::diagnostic::{Code, Finding, Reason, Severity};
use crate::hosts::cli::input::Input;
use crate::project::manifest::{documents, split::Piece};
use crate::project::{Apply, Diagnostic, Identity, Project, Source, Status, Verdict};

const LARGEST_SECRET: usize = 1 << 20;
/// Go's compressor may do a little better than ours.
const SURELY_TOO_LARGE: usize = LARGEST_SECRET + LARGEST_SECRET / 50;
/// The chart's own files come on top, and what is large in a manifest is mostly from one of them.
const PROBABLY_TOO_LARGE: usize = LARGEST_SECRET / 2;
/// Less text than this cannot grow to that.
const SMALLEST_MEASURED: usize = PROBABLY_TOO_LARGE * 3 / 4;
/// Each compressor takes some 300 KB.
const MOST_CHARTS: usize = 100;

/// Each input is taken for one release, or for one of each chart that its comments name.
pub(super) fn verdicts(project: &Project, input: &Input) -> Vec<Verdict> {
    let is_helm = |source: Source| project.sender(source).tool.is_some_and(Apply::is_helm);
    let (mut length, mut releases) = (0, BTreeMap::new());
    if input.non_manifest.is_some()
        || !is_helm(input.source(&Piece { text: String::new(), first_line: 1 }))
    {
        return Vec::new();
    }
    input.pieces().flatten().for_each(|piece| length += piece.text.len());
    for piece in input.pieces().flatten().take_while(|_| length > SMALLEST_MEASURED) {
        for (lines_before, document) in documents(&piece.text) {
            let Some(chart) = chart_of(document) else { continue };
            if releases.len() < MOST_CHARTS || releases.contains_key(chart) {
                let start = || (piece.first_line + lines_before, Release::new());
                releases.entry(chart.to_owned()).or_insert_with(start).1.add(document);
            }
        }
    }
    releases.into_values().filter_map(|(line, release)| verdict(line, release.size())).collect()
}

/// Empty if the document does not say. None for one that is no part of the release's manifest.
fn chart_of(document: &str) -> Option<&str> {
    let Some(rest) = document.trim_ascii_start().strip_prefix("# Source: ") else {
        return Some("").filter(|_| !document.trim_ascii().is_empty());
    };
    let path = rest.lines().next()?;
    path.split('/').next().filter(|_| path.contains("/templates/"))
}

struct Release(GzEncoder<Counter>);

struct Counter(usize);

impl Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Release {
    fn new() -> Self {
        Self(GzEncoder::new(Counter(0), Compression::best()))
    }

    fn add(&mut self, document: &str) {
        if self.0.get_ref().0 <= 4 * LARGEST_SECRET {
            _ = self.0.write_all(&serde_json::to_vec(document).unwrap_or_default());
        }
    }

    fn size(self) -> usize {
        self.0.finish().map_or(0, |Counter(bytes)| bytes.div_ceil(3) * 4)
    }
}

fn verdict(line: usize, size: usize) -> Option<Verdict> {
    let (status, severity, reason, rest) = match size {
        _ if size <= PROBABLY_TOO_LARGE => return None,
        ..=SURELY_TOO_LARGE => {
            (Status::Empty, Severity::Advice, None, "the chart's own files come on top")
        }
        _ => (Status::Refused, Severity::Error, Some(Reason::TooLong), "split the chart"),
    };
    let message = format!(
        "Helm keeps the release in a Secret, where these manifests take {} KiB or more of the {} \
         that it may hold; {rest}",
        size >> 10,
        LARGEST_SECRET >> 10
    );
    let finding = Finding { reason, ..Finding::new(Code::APPLY_RELEASE_TOO_LARGE, message) };
    let mut verdict = Verdict::without_object(status, line);
    let diagnostic = Diagnostic::nowhere(severity, finding);
    verdict.diagnostics.push(Diagnostic { line, column: 1, end_column: 2, ..diagnostic });
    let (api_version, kind, name) = ("v1".into(), "Secret".into(), "sh.helm.release.v1".into());
    verdict.identity = Some(Identity { api_version, kind, name, ..Identity::default() });
    Some(verdict)
}
