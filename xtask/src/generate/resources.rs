//! Which release serves which version of which kind.

use anyhow::Result;

use super::model::Model;
use crate::catalog::{self, Releases, Table};

/// From here on, a new beta version is off until it is asked for.
const FIRST_MINOR_WITH_BETAS_OFF: u32 = 24;

pub fn file(model: &Model) -> Result<String> {
    let served = catalog::served()?;
    let deprecations = catalog::deprecations()?;
    let unasked = !served.releases();
    let older_betas = catalog::release(FIRST_MINOR_WITH_BETAS_OFF)? - 1;
    let mut kinds: Vec<_> = catalog::kinds()?.facts.into_iter().collect();
    kinds.sort_by_key(|([api_version, kind, _], _)| (kind.clone(), api_version.clone()));
    let mut rows = String::new();
    for ([api_version, kind, type_name], defined) in &kinds {
        let answers = |word: &str| -> Releases {
            let facts =
                served.facts.iter().filter(|(fact, _)| fact[0] == *api_version && fact[1] == *kind);
            facts
                .filter(|(fact, _)| fact[3..].contains(&word.into()))
                .fold(0, |all, (_, found)| all | found)
        };
        // Where no server could be asked, a version behaves as it does where one could.
        let is_stable = !api_version.contains("alpha") && !api_version.contains("beta");
        let guess = if is_stable || answers("default") & !older_betas != 0 {
            Releases::MAX
        } else if answers("default") != 0 {
            older_betas
        } else {
            0
        };
        let by_default = defined & (answers("default") | unasked & guess);
        let available = defined & (by_default | answers("optional") | unasked);
        let named = served.facts.keys().find(|fact| fact[1] == *kind);
        let namespaced = named.is_none_or(|fact| fact[3] == "namespaced");
        let plural =
            named.map_or_else(|| format!("{}s", kind.to_lowercase()), |fact| fact[2].clone());
        let deprecated = available & deprecated(type_name, &deprecations);
        if available != 0 {
            rows.push_str(&format!(
                "    Resource::new({kind:?}, {api_version:?}, {plural:?}, {}, {namespaced}, [{available:#x}, {by_default:#x}, {deprecated:#x}]),\n",
                model.type_id(type_name),
            ));
        }
    }
    Ok(format!(
        "use crate::model::schema::Resource;\n\n/// Sorted by kind.\npub(crate) static RESOURCES: &[Resource] = &[\n{rows}];\n"
    ))
}

/// A release warns if its own source says so or, lacking one, that of the release before it.
fn deprecated(type_name: &str, deprecations: &Table<2>) -> Releases {
    let facts = deprecations.facts.iter().filter(|([name, _], _)| name == type_name);
    facts.fold(0, |all, ([_, from], said_in)| {
        let due = from
            .parse()
            .map_or(0, |from| catalog::release(from).map_or(Releases::MAX, |bit| !(bit - 1)));
        all | due & (said_in | said_in << 1 & !deprecations.releases())
    })
}
