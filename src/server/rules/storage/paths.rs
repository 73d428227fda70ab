//! The formats of paths on a node and inside a volume.

pub(crate) fn without_backsteps(path: &str) -> Result<(), String> {
    match path.split('/').any(|part| part == "..") {
        true => Err("has a \"..\" part, which could lead out of the folder".into()),
        false => Ok(()),
    }
}

/// A path that stays below the folder where it starts.
pub(crate) fn descending(path: &str) -> Result<(), String> {
    if path.starts_with('/') {
        return Err("must be a relative path; remove the leading '/'".into());
    }
    without_backsteps(path)
}

/// A file that the kubelet writes into a volume, beside its own `..data`.
pub(crate) fn file_in_volume(path: &str) -> Result<(), String> {
    descending(path)?;
    match path.starts_with("..") {
        true => Err("starts with \"..\", which is reserved for the kubelet's own files".into()),
        false => Ok(()),
    }
}
