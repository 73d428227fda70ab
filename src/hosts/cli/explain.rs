//! `kubeverdict explain`: what a code means.

use std::io::{self, Write};

use super::Outcome;
use super::output::{stdout, summary_of, write_table};
use crate::diagnostic::Code;
use crate::model::wording::{did_you_mean, quoted};

#[derive(clap::Args)]
pub(super) struct Explain {
    /// A code such as selector/misses-template, or a family such as selector [default: all]
    code: Option<String>,
}

impl Explain {
    pub fn run(&self) -> io::Result<Outcome> {
        let wanted = self.code.as_deref().map(|code| code.trim_matches(['[', ']', '/', ' ']));
        let is_wanted =
            |code: &Code| wanted.is_none_or(|it| [code.as_str(), code.family()].contains(&it));
        let mut codes: Vec<Code> = Code::all().filter(is_wanted).collect();
        codes.sort();
        let mut out = stdout();
        match codes[..] {
            [] => return Err(unknown(wanted.unwrap_or_default())),
            [code] => write!(out, "# {code}\n\n{}", code.explanation())?,
            _ => {
                let rows = codes.iter().map(|&code| vec![code.to_string(), summary_of(code)]);
                write_table(&mut out, &rows.collect::<Vec<_>>())?;
            }
        }
        out.flush().map(|()| Outcome::Accepted)
    }
}

fn unknown(written: &str) -> io::Error {
    let hint = match did_you_mean(written, Code::all().map(Code::as_str)) {
        none if none.is_empty() => "; kubeverdict explain lists them".into(),
        hint => hint,
    };
    io::Error::other(format!("{} is not a code{hint}", quoted(written)))
}
