//! Just enough DER to walk a certificate.

pub(crate) const BOOLEAN: u8 = 0x01;
pub(crate) const INTEGER: u8 = 0x02;
pub(crate) const BIT_STRING: u8 = 0x03;
pub(crate) const OCTET_STRING: u8 = 0x04;
pub(crate) const OBJECT_ID: u8 = 0x06;
pub(crate) const SEQUENCE: u8 = 0x30;

/// A run of DER values, read from the front.
#[derive(Clone, Copy)]
pub(crate) struct Der<'a>(pub &'a [u8]);

impl<'a> Der<'a> {
    /// The contents of the one sequence that `bytes` hold.
    pub fn whole_sequence(bytes: &'a [u8]) -> Option<Self> {
        let mut outer = Self(bytes);
        outer.take(SEQUENCE).filter(|_| outer.0.is_empty())
    }

    /// The contents of the next value, if it is complete and has this tag. Else nothing is consumed.
    pub fn take(&mut self, tag: u8) -> Option<Self> {
        let (&first, rest) = self.0.strip_prefix(&[tag])?.split_first()?;
        let (length, rest) = match first {
            0..=0x7f => (usize::from(first), rest),
            0x81..=0x83 => {
                let (digits, rest) = rest.split_at_checked(usize::from(first & 0x7f))?;
                let length = digits.iter().fold(0, |sum, &digit| sum << 8 | usize::from(digit));
                let is_shortest = length >= 0x80 && digits.first() != Some(&0);
                is_shortest.then_some((length, rest))?
            }
            _ => return None,
        };
        let (contents, rest) = rest.split_at_checked(length)?;
        self.0 = rest;
        Some(Self(contents))
    }

    /// The next bit string, without its count of unused bits.
    pub fn take_bits(&mut self) -> Option<&'a [u8]> {
        self.take(BIT_STRING)?.0.get(1..)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_complete_values_with_the_shortest_length_are_read() {
        assert_eq!(Der::whole_sequence(&[0x30, 1, 7]).unwrap().0, [7]);
        let malformed: [&[u8]; 6] =
            [&[], &[0x30], &[0x30, 2, 7], &[0x30, 0, 7], &[0x30, 0x81, 1, 7], &[0x30, 0x80, 0, 0]];
        for bytes in malformed {
            assert!(Der::whole_sequence(bytes).is_none(), "{bytes:?}");
        }
    }
}
