//! What copying from a page or a chat leaves in a file, and a parser's error does not name.

use super::Remark;
use super::place::around;
use crate::diagnostic::Finding;

/// Adds the likely cause, if the line of `source` at which it broke shows one.
pub(super) fn explain(flaw: &mut Remark, source: &str) {
    let (before, after) = around(source, flaw.span.start as usize);
    let line = [before, after].concat();
    flaw.message += match line.trim_ascii_start() {
        text if text.starts_with("```") => " (remove this line, which is a fence of Markdown)",
        text if text.starts_with("//") => " (\"//\" starts no comment; remove this line)",
        text if text.contains('\u{a0}') => " (the line has a no-break space; use plain spaces)",
        _ => "",
    };
}

/// Adds the likely cause of a missing `apiVersion` or `kind`: a line break lost after a comment.
pub(super) fn explain_identity(errors: &mut [Finding], source: &str) {
    for error in errors.iter_mut().filter(|error| matches!(&*error.field, "apiVersion" | "kind")) {
        let key = format!("{}:", error.field);
        let is_in_comment = |line: &str| line.split_once('#').is_some_and(|it| it.1.contains(&key));
        let mut lines = source.lines().map(str::trim_start);
        if !lines.clone().any(|line| line.starts_with(&key)) && lines.any(is_in_comment) {
            error.message += &format!(" ({key:?} stands in a comment; give it a line of its own)");
        }
    }
}
