//! What copying from a page or a chat leaves in a file, and a parser's error does not name.

use super::Remark;
use super::place::around;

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
