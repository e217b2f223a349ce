//! An approximate solver for linear programs that resumes from any point: the primal-dual hybrid
//! gradient method, with reflection and Halpern's averaging (Lu and Yang, 2024).
//!
//! microlp is exact, but its time grows with the square of a model. Here a step is one pass over
//! the entries, and an inexact result does no harm, since any multipliers give a true bound.

use crate::model::Adjacency;
use crate::plan::problem::Deadline;

/// Of one round.
const STEPS: u32 = 40;
/// A variable rests for a round if its reduced cost is further than this from moving it. This and
/// the steps of the multipliers against those of the variables are in units of a typical cost.
const MARGIN: f64 = 1.0;
const WEIGHT: f64 = 0.7;

/// Each variable's factor in a constraint.
pub(super) type Terms = Vec<(u32, f64)>;

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub cost: f64,
    pub least: f64,
    pub most: f64,
    pub value: f64,
    /// The cost less what the rows' multipliers pay for the variable.
    pub reduced: f64,
}

/// The terms sum to `least`, or to more unless it is an equation.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub terms: Terms,
    pub least: f64,
    pub is_equation: bool,
    pub multiplier: f64,
    /// A cut is met by any plan in which one of its unlimited variables is this large.
    pub reach: f64,
    /// For how many rounds it has played no part.
    pub idle: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Program {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// A typical cost.
    pub unit: f64,
}

/// The part of a program that may move in one round, in flat arrays.
#[derive(Default)]
struct Core {
    columns: Vec<u32>,
    rows: Vec<u32>,
    /// Each entry's row, column and factor.
    entries: Vec<(u32, u32, f32)>,
    /// For each row, what the columns of the core have to sum to.
    targets: Vec<f32>,
}

/// For each row its entries, or for each column.
struct Matrix {
    lines: Adjacency,
    entries: Vec<(u32, f32)>,
}

impl Matrix {
    fn new(count: usize, entries: impl Iterator<Item = (u32, u32, f32)> + Clone) -> Self {
        let (lines, all) =
            (Adjacency::new(count, entries.clone().map(|it| it.0)), Vec::from_iter(entries));
        let sorted =
            (0..count as u32).flat_map(|line| &lines[line]).map(|&at: &u32| all[at as usize]);
        Self { entries: sorted.map(|(_, other, factor)| (other, factor)).collect(), lines }
    }

    /// Subtracts each line, times its weight. Most weights are 0.
    fn subtract(&self, weights: &[f32], sums: &mut [f32]) {
        let mut rest = &self.entries[..];
        for (line, &weight) in (0..).zip(weights) {
            let own = rest.split_off(..self.lines[line].len()).unwrap_or_default();
            if weight != 0.0 {
                own.iter().for_each(|&(other, factor)| sums[other as usize] -= weight * factor);
            }
        }
    }
}

impl Row {
    pub fn new(terms: Terms, least: f64, is_equation: bool) -> Self {
        Self { terms, least, is_equation, multiplier: 0.0, reach: 1.0, idle: 0 }
    }
}

impl Program {
    pub fn update_reduced_costs(&mut self) {
        self.columns.iter_mut().for_each(|column| column.reduced = column.cost);
        for row in self.rows.iter().filter(|row| row.multiplier != 0.0) {
            for &(column, factor) in &row.terms {
                self.columns[column as usize].reduced -= row.multiplier * factor;
            }
        }
    }

    /// Most variables rest at a bound, where their reduced cost holds them. Leaving them out makes
    /// a step cheaper, and longer too.
    fn core(&mut self, margin: f64) -> Core {
        let (mut core, mut places) = (Core::default(), vec![u32::MAX; self.columns.len()]);
        for (index, column) in (0..).zip(&self.columns) {
            let rests = column.value <= column.least && column.reduced > margin
                || column.value >= column.most && column.reduced < -margin;
            if !rests && column.least < column.most {
                places[index as usize] = core.columns.len() as u32;
                core.columns.push(index);
            }
        }
        for (index, row) in (0..).zip(&mut self.rows) {
            let (start, mut target, mut sum) = (core.entries.len(), row.least, 0.0);
            for &(column, factor) in &row.terms {
                let part = factor * self.columns[column as usize].value;
                sum += part;
                match places[column as usize] {
                    u32::MAX => target -= part,
                    place => core.entries.push((core.rows.len() as u32, place, factor as f32)),
                }
            }
            let is_slack = !row.is_equation && row.multiplier == 0.0;
            row.idle = if is_slack && sum > row.least + 0.01 { row.idle + 1 } else { 0 };
            if row.idle > 1
                || core.entries.len() == start && target <= 1e-9 && (is_slack || target >= -1e-9)
            {
                core.entries.truncate(start);
            } else {
                core.rows.push(index);
                core.targets.push(target as f32);
            }
        }
        core
    }

    /// Takes a round of steps. `None`, with nothing changed, if the deadline ends it.
    pub fn descend(&mut self, deadline: Deadline) -> Option<()> {
        let core = self.core(MARGIN * self.unit);
        let of_columns = |get: &dyn Fn(&Column) -> f64| -> Vec<f32> {
            core.columns.iter().map(|&it| get(&self.columns[it as usize]) as f32).collect()
        };
        let of_rows = |get: &dyn Fn(&Row) -> f64| -> Vec<f32> {
            core.rows.iter().map(|&it| get(&self.rows[it as usize]) as f32).collect()
        };
        // The multipliers are kept as changes, so that single precision is enough.
        let unit = self.unit * WEIGHT;
        let (costs, first) = (of_columns(&|it| it.reduced / unit), of_columns(&|it| it.value));
        let (least, most) = (of_columns(&|it| it.least), of_columns(&|it| it.most));
        let floors =
            of_rows(&|it| if it.is_equation { f64::NEG_INFINITY } else { -it.multiplier / unit });
        // Steps that are one over the sums of the entries always converge (Pock and Chambolle, 2011).
        let (mut primal_steps, mut dual_steps) = (vec![0.0; costs.len()], vec![0.0; floors.len()]);
        for &(row, column, factor) in &core.entries {
            dual_steps[row as usize] += factor.abs();
            primal_steps[column as usize] += factor.abs();
        }
        primal_steps
            .iter_mut()
            .chain(&mut dual_steps)
            .for_each(|it: &mut f32| *it = it.max(1.0).recip());

        let by_row = Matrix::new(floors.len(), core.entries.iter().copied());
        let by_column = Matrix::new(
            costs.len(),
            core.entries.iter().map(|&(row, column, it)| (column, row, it)),
        );
        let (mut values, mut changes) = (first.clone(), vec![0.0_f32; floors.len()]);
        let (mut reflected, mut lacks) = (values.clone(), changes.clone());
        for step in 1..=STEPS {
            if deadline.has_passed() {
                return None;
            }
            // The last step is a plain one, which ends within the bounds.
            let (keep, last) = (step as f32 / (step + 1) as f32, step == STEPS);
            reflected.copy_from_slice(&costs);
            by_row.subtract(&changes, &mut reflected);
            let limits = least.iter().zip(&most).zip(&primal_steps).zip(&first);
            for ((value, slope), (((least, most), length), first)) in
                values.iter_mut().zip(&mut reflected).zip(limits)
            {
                let moved = within(*value - length * *slope, *least, *most);
                *slope = 2.0 * moved - *value;
                *value = if last { moved } else { first + keep * (*slope - first) };
            }
            lacks.copy_from_slice(&core.targets);
            by_column.subtract(&reflected, &mut lacks);
            for ((change, lack), (length, floor)) in
                changes.iter_mut().zip(&lacks).zip(dual_steps.iter().zip(&floors))
            {
                let moved = within(*change + length * lack, *floor, f32::INFINITY);
                *change = if last { moved } else { keep * (2.0 * moved - *change) };
            }
        }
        core.columns
            .iter()
            .zip(values)
            .for_each(|(&at, value)| self.columns[at as usize].value = value.into());
        for ((&at, change), floor) in core.rows.iter().zip(changes).zip(floors) {
            let row = &mut self.rows[at as usize];
            let multiplier = row.multiplier + f64::from(change) * unit;
            row.multiplier = if change <= floor {
                0.0
            } else if row.is_equation {
                multiplier
            } else {
                multiplier.max(0.0)
            };
        }
        Some(())
    }
}

/// Unlike `clamp`, this has no check that would keep a loop from being vectorised.
#[inline(always)]
fn within(value: f32, least: f32, most: f32) -> f32 {
    let value = if value < least { least } else { value };
    if value > most { most } else { value }
}
