//! Reading a whole file or pipe, without trusting it to end.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::hosts::cli::about;
use crate::project::manifest::split::{LATER_SEPARATOR, LONGEST_WITHOUT_SEPARATOR, endless};

const LARGEST_PIPE: usize = 1 << 30;

/// For a file that the user named, which may be a pipe.
pub(in crate::hosts::cli) fn read_named(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|it| it.take(limit as u64 + 1).read_to_end(&mut bytes));
    match read.map_err(|error| about(path, error))? {
        size if size > limit => Err(about(path, format!("is past the limit of {limit} bytes"))),
        _ => Ok(bytes),
    }
}

/// For a file that we came upon. Opening a pipe would wait for a writer.
pub(in crate::hosts::cli) fn read_regular(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    if path.is_file() { read_named(path, limit) } else { Err(about(path, "is not a file")) }
}

/// Manifests that can be read only once.
pub(super) fn read_pipe(mut pipe: impl Read) -> io::Result<Vec<u8>> {
    let (mut bytes, mut last_separator) = (Vec::new(), 0);
    loop {
        let searched = bytes.len().saturating_sub(LATER_SEPARATOR.len());
        if pipe.by_ref().take(1 << 20).read_to_end(&mut bytes)? < 1 << 20 {
            return Ok(bytes);
        }
        let found = memchr::memmem::rfind(bytes.split_at(searched).1, LATER_SEPARATOR.as_bytes());
        last_separator = found.map_or(last_separator, |at| searched + at);
        if bytes.len() - last_separator > LONGEST_WITHOUT_SEPARATOR {
            return Err(io::Error::other(endless()));
        } else if bytes.len() > LARGEST_PIPE {
            let limit = LARGEST_PIPE >> 30;
            let problem = format!("goes on past the limit of {limit} GiB; write it to a file");
            return Err(io::Error::other(problem));
        }
    }
}
