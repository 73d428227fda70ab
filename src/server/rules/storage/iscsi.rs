//! iSCSI volumes, and the names of their targets and initiators.

use api::core_v1::ISCSIVolumeSource;

use crate::server::rules::prelude::*;

pub(super) fn validate(iscsi: At<ISCSIVolumeSource>, check: &mut Check) {
    check.required(iscsi.target_portal());
    check.required_format(iscsi.iqn(), name);
    check.in_range(iscsi.lun(), 0..=255);
    if iscsi.chap_auth_discovery().get() || iscsi.chap_auth_session().get() {
        check.required_because(iscsi.secret_ref(), "CHAP authentication needs a Secret");
    }
    check.optional_format(iscsi.initiator_name(), name).reported_under(iscsi, "initiatorname");
}

/// With an initiator's name, the node names its interface `<portal>:<volume>`.
pub(super) fn interface_name(iscsi: At<ISCSIVolumeSource>, volume: &str) -> Result<(), String> {
    const LIMIT: usize = 64;
    let length = volume.len() + 1 + iscsi.target_portal().get().len();
    if iscsi.initiator_name().is_set() && length > LIMIT {
        return Err(format!(
            "\"<volume name>:<targetPortal>\" is {length} characters; with an initiatorName the limit is {LIMIT}"
        ));
    }
    Ok(())
}

fn name(text: &str) -> Result<(), String> {
    let (valid, form) = match text.get(..3) {
        Some("iqn") => (is_qualified(text), "\"iqn.2001-04.com.example:storage\""),
        Some("eui") => (is_serial(text, 16), "\"eui.\" and 16 letters or digits"),
        Some("naa") => (is_serial(text, 32), "\"naa.\" and 32 letters or digits"),
        _ => return Err("must start with \"iqn\", \"eui\" or \"naa\"".into()),
    };
    if valid { Ok(()) } else { Err(format!("must have the form {form}")) }
}

/// The server takes any character in place of the dot.
fn is_serial(text: &str, length: usize) -> bool {
    let mut rest = text.chars().skip(3);
    rest.next().is_some_and(|separator| separator != '\n')
        && rest.clone().count() == length
        && rest.all(|character| character.is_ascii_alphanumeric())
}

/// The server asks only that the text *end* in a qualified name.
fn is_qualified(text: &str) -> bool {
    const BARRED: [char; 11] = [',', ';', '*', '&', '$', '|', ' ', '\t', '\n', '\x0c', '\r'];
    let in_domain = |character: char| character.is_ascii_alphanumeric() || "-.".contains(character);
    let tail = text.rsplit(BARRED).next().unwrap_or_default();
    let mut characters = tail.chars();
    // A colon needs something after it.
    characters.next_back();
    characters.as_str().rsplit(':').skip(1).any(|before_colon| {
        let run = before_colon.rsplit(|character| !in_domain(character)).next();
        run.unwrap_or_default().as_bytes().windows(13).any(|window| {
            window.iter().zip(b"iqn.0000-00.").all(|(given, wanted)| match wanted {
                b'0' => given.is_ascii_digit(),
                _ => given == wanted,
            })
        })
    })
}
