//! Sets of characters, such as `[^a-z\d]` and `\p{Greek}`.

use std::sync::Arc;

/// Sorted, and none touches another. They hold code points, as a pattern may name a surrogate.
pub(super) type Ranges = Arc<[(u32, u32)]>;

const ASCII_CLASSES: [(&str, &[u8]); 14] = [
    ("alnum", b"09AZaz"),
    ("alpha", b"AZaz"),
    ("ascii", b"\0\x7f"),
    ("blank", b"\t\t  "),
    ("cntrl", b"\0\x1f\x7f\x7f"),
    ("digit", b"09"),
    ("graph", b"!~"),
    ("lower", b"az"),
    ("print", b" ~"),
    ("punct", b"!/:@[`{~"),
    ("space", b"\t\r  "),
    ("upper", b"AZ"),
    ("word", b"09AZ__az"),
    ("xdigit", b"09AFaf"),
];

#[cfg_attr(not(feature = "crds"), expect(dead_code, reason = "that build matches nothing"))]
pub(super) struct Class {
    pub parts: Vec<Part>,
    pub is_negated: bool,
    pub ignores_case: bool,
}

#[cfg_attr(not(feature = "crds"), expect(dead_code, reason = "that build matches nothing"))]
pub(super) struct Part {
    pub ranges: Ranges,
    pub is_negated: bool,
}

impl Part {
    pub fn of(mut ranges: Vec<(u32, u32)>) -> Self {
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let overlaps = next.0 <= kept.1;
            kept.1 = if overlaps { kept.1.max(next.1) } else { kept.1 };
            overlaps
        });
        Self { ranges: ranges.into(), is_negated: false }
    }

    /// `bounds` has the first and the last character of each range.
    pub fn ascii(bounds: &[u8], is_negated: bool) -> Self {
        let ranges = bounds.as_chunks().0.iter().map(|[first, last]| (*first, *last));
        Self {
            ranges: ranges.map(|(first, last)| (first.into(), last.into())).collect(),
            is_negated,
        }
    }

    /// What `[:name:]` stands for.
    pub fn named(name: &str, is_negated: bool) -> Option<Self> {
        let (_, bounds) = ASCII_CLASSES.iter().find(|(known, _)| *known == name)?;
        Some(Self::ascii(bounds, is_negated))
    }
}

#[cfg(feature = "crds")]
impl Class {
    /// `cases` has the letter in each of its cases.
    pub fn has(&self, letter: char, cases: &[char]) -> bool {
        let forms = if self.ignores_case { cases } else { &[letter] };
        let is_in = |part: &Part| {
            let has = |form: &char| {
                let after = part.ranges.partition_point(|(_, last)| *last < u32::from(*form));
                part.ranges.get(after).is_some_and(|(first, _)| *first <= u32::from(*form))
            };
            forms.iter().any(has) != part.is_negated
        };
        self.parts.iter().any(is_in) != self.is_negated
    }
}
