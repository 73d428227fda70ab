//! PEM as Go reads it: text around the blocks is passed over, and so is a malformed block.

use super::bytes;

pub(crate) struct Block<'a> {
    pub label: &'a str,
    pub has_headers: bool,
    pub contents: Vec<u8>,
}

pub(crate) fn blocks(text: &str) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    let mut open = None;
    let (mut has_headers, mut encoded) = (false, String::new());
    for line in text.lines().map(|line| line.trim_end_matches([' ', '\t'])) {
        if let Some(rest) = line.strip_prefix("-----BEGIN ") {
            (open, has_headers) = (rest.strip_suffix("-----"), false);
            encoded.clear();
        } else if let Some(rest) = line.strip_prefix("-----END ") {
            if let Some(label) =
                open.take().filter(|&label| rest.strip_suffix("-----") == Some(label))
                && let Ok(contents) = bytes::decode(&encoded)
            {
                blocks.push(Block { label, has_headers, contents });
            }
        } else if encoded.is_empty() && line.contains(':') {
            has_headers = true;
        } else {
            encoded.extend(line.split([' ', '\t']));
        }
    }
    blocks
}
