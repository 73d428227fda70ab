//! The verdict on a unit that gave no objects. A program's own words are shown without any secret.

use std::path::PathBuf;

use super::obstacle::{Cause, Obstacle};
use super::unit::{Build, Unit};
use crate::diagnostic::secrecy::{HIDDEN, Withheld};
use crate::diagnostic::{Code, Finding, Severity};
use crate::project::manifest::withheld_in;
use crate::project::{Diagnostic, Status, Verdict};

const LONGEST_COMPLAINT: usize = 600;
/// Go prints a whole object or map from here on.
const DUMPS: [&str; 5] = ["map[", "{\"", "{\\\"", "\\n", "stringData:"];

pub(super) fn verdict_on(unit: &Unit, obstacle: &Obstacle) -> (PathBuf, Verdict) {
    let own = obstacle.spot.clone().map(|spot| spot.traced("")).filter(|it| it.file.path.is_some());
    let spot = own.unwrap_or_else(|| unit.home.clone().traced(""));
    let message = match obstacle.message.split_once(" says: ") {
        Some((program, said)) => format!("{program} says: {}", without_secrets(unit, said)),
        None => obstacle.message.clone(),
    };
    let (status, severity, code, outcome) = match obstacle.cause {
        Cause::Broken => {
            (Status::Unreadable, Severity::Error, Code::RENDER_FAILED, "cannot be built")
        }
        _ => (Status::Unchecked, Severity::Unchecked, Code::UNCHECKED_NOT_RENDERED, "not rendered"),
    };
    let mut diagnostic =
        Diagnostic::nowhere(severity, Finding::new(code, format!("{outcome}: {message}")));
    spot.place(&mut diagnostic);
    let verdict =
        Verdict { diagnostics: vec![diagnostic], ..Verdict::without_object(status, spot.line()) };
    (spot.file.path.clone().unwrap_or_default(), verdict)
}

fn without_secrets(unit: &Unit, said: &str) -> String {
    let mut withheld = Withheld::default();
    let manifests = unit.files().into_iter().filter(|(_, file)| file.text.contains("metadata"));
    manifests.for_each(|(_, file)| withheld.extend(withheld_in(&file.text)));
    let mut said = said.to_owned();
    if let Ok(Build::Kustomize(overlay)) = &unit.build {
        for text in overlay.secret_texts() {
            withheld.add(&text);
            // A shorter one would be found in our own words.
            if text.trim().len() > 3 {
                said = said.replace(text.trim(), HIDDEN);
            }
        }
    }
    let end = DUMPS.iter().filter_map(|start| said.find(start)).fold(LONGEST_COMPLAINT, usize::min);
    let (shown, rest) = said.split_at(said.floor_char_boundary(end));
    withheld.sentence(shown) + if rest.is_empty() { "" } else { "…" }
}
