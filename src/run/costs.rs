//! Writes the times that a run measured into its model, as costs.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use rust_decimal::Decimal;
use rust_decimal::prelude::FromPrimitive;

use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::files;
use crate::base::format::number::to_f64;
use crate::base::format::{Data, Syntax};
use crate::base::overwrite::{Output, Outputs, Own};
use crate::base::text::read_text;
use crate::evidence::{Results, Walker, median};
use crate::model::write::{ModelFile, set_key};
use crate::model::{EventId, Model};

/// The file that gets the model with its measured costs.
pub(crate) struct CostsFile {
    output: Output,
    source: PathBuf,
}

impl CostsFile {
    /// `path` may be the model's own.
    pub fn claim(
        path: &Path,
        model: Option<&Model>,
        outputs: &mut Outputs,
    ) -> Result<Self, Diagnostic> {
        let Some((model, source)) = model.and_then(|it| Some((it, it.path()?))) else {
            return Err(Diagnostic::error("without a model there are no costs to write")
                .with_command_help("name one with `--model`"));
        };
        unit_in_seconds(model)?;
        let output = match files::same_file(path, source) {
            true => outputs.claim_input(path, Own { test: &|_| true, otherwise: "" })?,
            false => outputs.claim_document(path, Own::NEVER)?,
        };
        Ok(Self { output, source: source.to_owned() })
    }

    pub fn path(&self) -> &Path {
        self.output.path()
    }

    /// Gives each event that ran its median time, and returns how many those are. The usual `step`
    /// becomes the median of all steps, and `case` that of the time outside the steps.
    pub fn save(&mut self, results: &Results) -> Result<usize, Error> {
        // The model is read again, since it may have been edited during the run.
        self.output.reread(|path| files::same_file(path, &self.source).then_some(()));
        let text =
            read_text(&self.source).map_err(|it| files::failure("read", &self.source, &it))?;
        let (name, syntax) = (self.source.display().to_string(), Syntax::of(&self.source));
        let syntax = syntax.unwrap_or(Syntax::Yaml);
        let mut file = ModelFile::parse(name.clone(), &text, syntax)?;
        let model = file.to_model(&name, syntax)?;
        let unit = unit_in_seconds(&model)?;
        let cost = |seconds: &mut [f64]| {
            Some(Decimal::from_f64(median(seconds)? / unit)?.round_sf(3)?.normalize())
        };

        let (walker, mut by_event) = (Walker::new(&model), HashMap::<_, Vec<f64>>::default());
        let mut overheads = Vec::new();
        for case in results.cases.iter().filter(|case| case.error.is_none()) {
            let events = walker.events(case.steps.iter().map(|it| &it.step));
            for (event, step) in events.into_iter().zip(&case.steps) {
                by_event.entry(event).or_default().extend(step.seconds);
            }
            let steps: f64 = case.steps.iter().filter_map(|it| it.seconds).sum();
            overheads.extend(case.took.map(|took| (took.as_secs_f64() - steps).max(0.0)));
        }
        let Some(step) = cost(&mut Vec::from_iter(by_event.values().flatten().copied())) else {
            let path = self.path().display();
            return Err(Diagnostic::error(format!(
                "no step was measured, so {path} gets no costs"
            ))
            .into());
        };
        let mut index = 0;
        each_event(&mut file.data, &mut |event| {
            if let Some(cost) = by_event.get_mut(&EventId::new(index)).and_then(|it| cost(it)) {
                set_key(event, "cost", cost);
            }
            index += 1;
        });
        let mut costs = file.data.get("cost").cloned().unwrap_or_default();
        cost(&mut overheads).map(|case| set_key(&mut costs, "case", case));
        set_key(&mut costs, "step", step);
        set_key(&mut costs, "unit", model.costs.unit.as_deref().unwrap_or("s"));
        set_key(&mut file.data, "cost", costs);
        file.save(&mut self.output)?;
        Ok(by_event.len())
    }
}

/// A model without a unit gets seconds, unless it has costs that would then be misread.
fn unit_in_seconds(model: &Model) -> Result<f64, Diagnostic> {
    let has_others =
        !model.costs.write.is_zero() || model.events().any(|it| model.event(it).cost().is_some());
    let seconds = match &model.costs.unit {
        Some(_) => model.costs.unit_in_seconds().map(to_f64),
        None => (!has_others).then_some(1.0),
    };
    seconds.ok_or_else(|| {
        let error = Diagnostic::error(
            "the model's costs are not times, so measured times cannot join them",
        );
        model.about(error.with_help("give `cost` a `unit` of `ms`, `s`, `min` or `h`"))
    })
}

/// Visits the events of a model's file in the order in which its reader numbers them.
fn each_event(owner: &mut Data, visit: &mut impl FnMut(&mut Data)) {
    for state in owner.get_mut("states").into_iter().flat_map(Data::children_mut) {
        each_event(state, visit);
    }
    owner.get_mut("root").into_iter().for_each(|root| each_event(root, visit));
    for key in ["events", "nodes"] {
        for event in owner.get_mut(key).into_iter().flat_map(Data::children_mut) {
            visit(event);
            each_event(event, visit);
        }
    }
}
