//! `kubeverdict gates`: the feature gates that can change a verdict.

use std::io::{self, Write};

use super::Outcome;
use super::output::{stdout, write_table};
use super::settings::SettingsFlags;
use crate::server::rules::gate_listing;

#[derive(clap::Args)]
pub(super) struct Gates {
    /// The format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    settings: SettingsFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Gates {
    pub fn run(&self) -> io::Result<Outcome> {
        let settings = self.settings.read()?;
        if settings.targets.len() > 1 {
            return Err(io::Error::other(
                "gates lists one release; choose it with --kubernetes-version",
            ));
        }
        let (release, gates) = (settings.cluster.release, gate_listing(&settings.cluster));
        let mut out = stdout();
        match self.output {
            Format::Json => {
                let listing =
                    serde_json::json!({"kubernetesVersion": release.to_string(), "gates": gates});
                writeln!(out, "{listing:#}")?;
            }
            Format::Text => {
                let state = format!("STATE ({release})");
                let mut rows =
                    vec![["GATE", "STAGE", "DEFAULT", &state, "GUARDS"].map(String::from).into()];
                let word = |on| if on { "on" } else { "off" };
                rows.extend(gates.into_iter().map(|gate| {
                    let default =
                        [word(gate.default), if gate.locked { ", locked" } else { "" }].concat();
                    let fields = Vec::from_iter(gate.fields).join(", ");
                    vec![
                        gate.name.into(),
                        gate.stage.into(),
                        default,
                        word(gate.enabled).into(),
                        fields,
                    ]
                }));
                write_table(&mut out, &rows)?;
            }
        }
        out.flush().map(|()| Outcome::Accepted)
    }
}
