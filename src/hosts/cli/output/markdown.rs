//! A summary in Markdown, for a job's page or a comment on a pull request.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use super::places::Places;
use super::ranked::{Rank, Ranked};
use super::{Denied, Input, Printer, Summary, counted, printable, summary_of};
use crate::diagnostic::Code;
use crate::hosts::cli::Outcome;
use crate::project::Verdict;

/// GitHub takes comments of up to 65,536 characters.
const MOST_BYTES: usize = 60_000;
const MOST_ROWS: usize = 200;
const MOST_CODES: usize = 20;
const MOST_NOTES: usize = 10;
/// Of a user's text, once it is escaped.
const LONGEST_TEXT: usize = 2000;

pub(super) struct Markdown {
    denied: Denied,
    places: Places,
    rows: Ranked<String>,
    codes: BTreeMap<Code, usize>,
    omitted: usize,
}

impl Markdown {
    pub fn new(denied: Denied) -> Self {
        let (places, rows) = (Places::new(), Ranked::new(MOST_ROWS));
        Self { denied, places, rows, codes: BTreeMap::new(), omitted: 0 }
    }

    fn table_of_codes(&self) -> String {
        let mut codes = Vec::from_iter(&self.codes);
        codes.sort_by_key(|(_, count)| Reverse(**count));
        let rows = codes.into_iter().take(MOST_CODES).map(|(&code, count)| {
            format!("| {count} | `{code}` | {} |\n", summary_of(code).replace('|', "\\|"))
        });
        format!("\n| count | code | means |\n|--:|---|---|\n{}", String::from_iter(rows))
    }
}

impl Printer for Markdown {
    fn verdict(&mut self, _: &mut dyn Write, input: &Input, verdict: &Verdict) -> io::Result<()> {
        for diagnostic in &verdict.diagnostics {
            let rank = self.denied.rank(diagnostic, verdict);
            // A note names the unchecked kinds.
            if rank == Rank::Unchecked {
                continue;
            }
            *self.codes.entry(diagnostic.finding.code).or_default() += 1;
            self.rows.add(rank, || {
                let place = match diagnostic.line {
                    0 => String::new(),
                    line => as_text(&format!("{}:{line}", self.places.file(input))),
                };
                let (severity, bold) =
                    (diagnostic.severity, if rank == Rank::Fails { "**" } else { "" });
                let (words, code) =
                    (self.places.in_words(diagnostic, verdict), diagnostic.finding.code);
                let words = as_text(words.trim_end_matches(&format!(" [{code}]")));
                format!("| {bold}{severity}{bold} `{code}` | {place} | {words} |\n")
            });
        }
        self.omitted += verdict.omitted;
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        let outcome = match summary.outcome() {
            Outcome::Accepted => "passed",
            Outcome::Refused => "failed",
            Outcome::CouldNotRun => "could not read all of its input",
        };
        let mut page = format!("### kubeverdict {outcome}\n\n{summary}\n");
        let notes = summary.notes();
        for note in notes.iter().take(MOST_NOTES) {
            page += &format!("\n- {}\n", as_text(note));
        }
        if notes.len() > MOST_NOTES {
            page += &format!("\n- {}\n", counted(notes.len() - MOST_NOTES, "more note"));
        }
        let mut left_out = self.rows.count() + self.omitted;
        if left_out > 0 {
            page += &self.table_of_codes();
            page += "\n| finding | place | message |\n|---|---|---|\n";
        }
        for (_, row) in self.rows.take() {
            if page.len() + row.len() > MOST_BYTES {
                break;
            }
            page += &row;
            left_out -= 1;
        }
        if left_out > 0 {
            page += &format!("\n{} left out, for want of room.\n", counted(left_out, "finding"));
        }
        out.write_all(page.as_bytes())
    }
}

/// Within `<code>`, hosts make no mention, issue link or emoji. Markdown is still read there.
fn as_text(text: &str) -> String {
    let mut shown = String::new();
    for character in printable(text).chars() {
        match character {
            _ if shown.len() >= LONGEST_TEXT => {
                shown.push('…');
                break;
            }
            // An address is linked even where it is escaped, but not across a comment.
            '@' => shown += "<!---->@",
            '/' if shown.ends_with(':') => shown += "<!---->/",
            '.' if shown.ends_with(['w', 'W']) => shown += "<!---->.",
            '&' | '<' | '>' | '\\' | '`' | '*' | '_' | '~' | '[' | ']' | '|' | '$' => {
                shown += &format!("&#{};", u32::from(character));
            }
            _ => shown.push(character),
        }
    }
    format!("<code>{shown}</code>")
}
