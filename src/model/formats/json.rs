//! JSON that a field holds as text, and that the server reads into Go's untyped values.

const DEEPEST: usize = 10_000;

/// Why Go cannot hold this well-formed JSON. The flaw names no part of the text.
pub(crate) fn beyond_go(json: &str) -> Option<&'static str> {
    let (mut rest, mut depth) = (json, 0usize);
    while let Some(first) = rest.bytes().next() {
        let mut length = 1;
        match first {
            b'"' => length = string_length(rest),
            b'{' | b'[' if depth == DEEPEST => return Some("nests deeper than 10,000 levels"),
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            b'0'..=b'9' => {
                let number = rest.split([',', '}', ']']).next()?;
                if number.trim_end().parse().is_ok_and(f64::is_infinite) {
                    return Some("has a number too large for 64-bit floating point");
                }
                length = number.len();
            }
            _ => {}
        }
        rest = rest.get(length..)?;
    }
    None
}

/// In bytes, with both quotes.
fn string_length(json: &str) -> usize {
    let mut is_escaped = false;
    let end = json.bytes().skip(1).position(|byte| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    });
    end.map_or(json.len(), |end| end + 2)
}
