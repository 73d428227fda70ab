//! A chart in a repository of charts, or in a registry.

use super::Chart;
use crate::hosts::cli::render::obstacle::{Attempt, Obstacle};
use crate::hosts::cli::render::programs::{Programs, digest, run};
use crate::model::wording::quoted;

#[derive(Clone, Hash)]
pub(in crate::hosts::cli::render) struct RemoteChart {
    /// Of the repository, or of the registry's folder.
    pub address: String,
    pub name: String,
    /// A version, a range or a digest. Empty for the latest.
    pub version: String,
}

/// Neither a flag nor a path.
pub(in crate::hosts::cli::render) fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
}

/// Any other scheme would be a plugin's, or a file.
pub(in crate::hosts::cli::render) fn is_chart_address(address: &str) -> bool {
    ["https://", "http://", "oci://"].iter().any(|scheme| address.starts_with(scheme))
}

impl RemoteChart {
    pub fn pull(&self, programs: &Programs) -> Attempt<Chart> {
        let Self { address, name, version } = self;
        let what = format!("the chart {}", quoted(name));
        let download = programs.download(&what, digest(self), |folder| {
            if !is_chart_address(address) || !name.split('/').all(is_plain_name) {
                return Err(Obstacle::broken(
                    "its address is unknown, or is not http, https or oci",
                ));
            }
            let mut helm = programs.command("helm");
            helm.args(["pull", "--untar", "--untardir"]).arg(folder);
            let is_digest = version.starts_with("sha256:");
            helm.args((!version.is_empty() && !is_digest).then(|| format!("--version={version}")));
            if address.starts_with("oci://") {
                let pin = if is_digest { format!("@{version}") } else { String::new() };
                helm.arg(format!("{}/{name}{pin}", address.trim_end_matches('/')));
            } else {
                helm.arg(format!("--repo={address}")).arg(name);
            }
            run(&mut helm).map(drop)
        })?;
        let mut folders = std::fs::read_dir(&download.root)?.flatten().map(|entry| entry.path());
        let folder = folders.find(|folder| folder.join("Chart.yaml").is_file());
        Chart::read(
            &download,
            &folder.ok_or_else(|| Obstacle::unknown(format!("{what} is empty")))?,
        )
    }
}
