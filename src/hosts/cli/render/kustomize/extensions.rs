//! A kustomization's generators, transformers and charts. Plugins and functions never run.

use super::Overlay;
use super::reading::Level;
use crate::hosts::cli::render::helm::{Chart, is_chart_address, is_plain_name};
use crate::hosts::cli::render::obstacle::{Attempt, Cause, Obstacle};
use crate::model::wording::quoted;
use crate::project::rendered::Part;

impl Overlay {
    pub(super) fn read_extensions(&mut self, spec: &Part, level: Level) {
        for key in ["generators", "transformers", "validators"] {
            for entry in spec.get_in_any_case(key).items() {
                match self.read_configurations(&entry, level) {
                    // What is only generated or validated can be missed. A transformer may mend any object.
                    Err(it) if key != "transformers" && it.cause != Cause::Broken => {
                        self.leave_out(spec, key, &entry, level, it);
                    }
                    read => _ = self.note(read.map_err(|it| it.at(entry.spot()))),
                }
            }
        }
        for entry in spec.get_in_any_case("helmCharts").items() {
            if let Err(obstacle) =
                self.read_chart(&spec.get_in_any_case("helmGlobals"), &entry, level)
            {
                self.leave_out(spec, "helmCharts", &entry, level, obstacle);
            }
        }
        for entry in spec.get_in_any_case("helmChartInflationGenerator").items() {
            let obstacle =
                Obstacle::unknown("helmChartInflationGenerator is not run; use helmCharts");
            self.leave_out(spec, "helmChartInflationGenerator", &entry, level, obstacle);
        }
    }

    fn read_configurations(&mut self, entry: &Part, level: Level) -> Attempt<()> {
        let mut own = Self::empty(&self.repository, level.folder, false);
        if entry.text().contains('\n') || entry.text().starts_with('{') {
            own.resources.push(entry.embedded());
        } else {
            own.read_resource(entry, level)?;
        }
        self.files.append(&mut own.files);
        self.links.append(&mut own.links);
        own.obstacle.take().or(own.left_out.pop()).map_or(Ok(()), Err)?;
        let is_plain =
            |key: &Part| ["apiVersion", "kind", "resources", "metadata"].contains(&key.key());
        if !own.edits.iter().flat_map(|edits| edits.spec.children()).all(|key| is_plain(&key))
            || own.resources.iter().any(|file| file.flaw().is_some())
        {
            return Err(Obstacle::unknown(
                "what this generator or transformer would read cannot be told",
            ));
        }
        for configuration in own.resources.iter().flat_map(|file| file.roots()) {
            let kind = configuration.text_at("kind");
            if configuration.text_at("apiVersion") != "builtin" || kind.starts_with("Helm") {
                return Err(Obstacle::unknown(format!(
                    "{} is a plugin, and those never run",
                    quoted(&kind)
                )));
            }
            self.read_generator(&configuration, level);
            for holder in configuration.get_in_any_case("replacements").items() {
                self.named_by(&holder, "path", level);
            }
            self.named_by(&configuration, "path", level);
            self.named_by(&configuration, "targetFilePath", level);
            for path in configuration.get_in_any_case("paths").items() {
                Some(&path)
                    .filter(|it| !it.text().contains('\n'))
                    .and_then(|it| self.named(it, it.text(), level));
            }
        }
        Ok(())
    }

    fn read_chart(&mut self, globals: &Part, entry: &Part, level: Level) -> Attempt<()> {
        let text = |key| entry.get_in_any_case(key).scalar().into_owned();
        let (name, address, version) = (text("name"), text("repo"), text("version"));
        // kustomize hands these to helm as they are.
        let is_flag = |part: &Part| {
            part.key() != "valuesInline" && part.any(&|it| it.text().starts_with('-'))
        };
        let is_misspelt = |part: &Part| part.key().starts_with(char::is_uppercase);
        if !is_plain_name(&name)
            || version.contains(['/', '\\'])
            || entry.children().iter().any(|it| is_flag(it) || is_misspelt(it))
            || !address.is_empty() && !is_chart_address(&address)
            || globals.children().iter().any(|it| it.key() != "chartHome")
        {
            return Err(Obstacle::unknown(
                "the chart's name, address or options are not safe to hand to helm",
            ));
        }
        let home = globals.text_or("chartHome", "charts");
        let is_versioned = !address.is_empty() && !version.is_empty();
        let own = if is_versioned { format!("{name}-{version}/{name}") } else { name.clone() };
        match self.repository.resolve(level.folder, &format!("{home}/{own}")) {
            Ok(folder) => {
                let chart = Chart::read(&self.repository, &folder)?;
                chart.is_whole()?;
                self.path_of(entry, &format!("{home}/{own}"), level)?;
                self.files.extend(chart.files.into_values());
            }
            Err(missing) if missing.cause != Cause::Broken || address.is_empty() => {
                return Err(missing);
            }
            Err(_) if self.may_fetch => self.has_remote_parts = true,
            Err(_) => return Err(Obstacle::remote(&format!("the chart {}", quoted(&name)))),
        }
        self.named_by(entry, "valuesFile", level);
        for file in entry.get_in_any_case("additionalValuesFiles").items() {
            self.named(&file, file.text(), level);
        }
        self.inflates_charts = true;
        Ok(())
    }
}
