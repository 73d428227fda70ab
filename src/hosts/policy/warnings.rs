//! Warnings in a shape that kube-apiserver passes on whole.
//!
//! It drops a warning that has a control character. Once a reply's warnings pass 4,096 characters
//! it cuts each to 256, and drops those that still do not fit.

use crate::hosts::inert::printable;

const LONGEST: usize = 256;
/// Leaves room for the count of the rest, and for the server's own warnings.
const BUDGET: usize = 3072;
/// The end of a message holds the way out, the targets and the code, so a cut is made before it.
const KEPT_END: usize = 120;

pub(super) fn one_line(text: &str) -> String {
    printable(&text.replace(char::is_control, " ")).into_owned()
}

/// The first lines that fit, and a count of the others and of those already `omitted`.
pub(super) fn within_limits(lines: &[String], omitted: usize) -> Option<Vec<String>> {
    let mut used = 0;
    let fits = |line: &String| {
        used += line.len();
        used <= BUDGET
    };
    let mut shown: Vec<String> =
        lines.iter().map(|line| shortened(line)).take_while(fits).collect();
    let left_out = omitted + lines.len() - shown.len();
    if left_out > 0 {
        shown.push(format!("and {left_out} more findings"));
    }
    (!shown.is_empty()).then_some(shown)
}

fn shortened(line: &str) -> String {
    const GAP: &str = " … ";
    if line.len() <= LONGEST {
        return line.into();
    }
    let (start, _) = line.split_at(line.floor_char_boundary(LONGEST - KEPT_END - GAP.len()));
    let (_, end) = line.split_at(line.ceil_char_boundary(line.len() - KEPT_END));
    [start, GAP, end].concat()
}
