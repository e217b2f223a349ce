//! Plans on trees, where the best can be proved.

mod exact;
mod front;
mod greedy;
mod groups;
mod long_paths;
mod neighbourhood;
mod relax;
mod shape;

pub(super) use shape::{Terminals, Tree, walks};

use self::neighbourhood::Neighbourhood;
use self::relax::{Prices, Profit, Relaxation};
use super::ilp::{self, Choice};
use super::network::Walk;
use super::options::Solver;
use super::order;
use super::problem::{Deadline, Goal, Problem, Search};
use crate::model::IdVec;

/// Past this many open nodes, microlp would not even solve the relaxation in useful time.
const MAX_PROGRAM_NODES: usize = 50_000;
/// Its first step cannot be stopped, and takes quadratic time: for so many nodes, half a second.
const QUICK_NODES: f64 = 10_000.0;

pub(super) fn solve<'p>(
    problem: &'p Problem,
    solver: Solver,
    deadline: Deadline,
) -> Search<'p, Terminals> {
    let tree = Tree::new(problem.network, &problem.required);
    let mut search = Search::new(problem, deadline);
    if solver != Solver::Auto {
        solve_greedily(&tree, &mut search);
    }
    // A plan may exist even though the greedy search found none.
    if solver == Solver::Auto || search.best.is_none() && solver == Solver::Greedy {
        solve_exactly(&tree, &mut search);
    }
    if (solver != Solver::Greedy || search.best.is_none()) && !search.is_over() {
        solve_program(&tree, &mut search);
    }
    if solver == Solver::Ilp {
        break_ties(&tree, &mut search);
    }
    search
}

/// The cases for the demands, and then the best next case again and again.
pub(super) fn one_at_a_time(problem: &Problem) -> Vec<Walk> {
    let (stricter, required) =
        meet_demands(&Tree::new(problem.network, &problem.required), problem);
    let mut cases = order::by_efficiency(problem.network, walks(problem.network, &required));
    cases.extend(walks(problem.network, &greedy::next_cases(&stricter, problem, &required)));
    cases
}

/// The tree with a node of each group required, and the cheapest cases for all that it requires.
fn meet_demands<'n>(tree: &Tree<'n>, problem: &Problem) -> (Tree<'n>, Terminals) {
    let stricter = groups::require_one_of_each(
        tree,
        problem,
        &Relaxation::new(tree, Prices::LEAST_COST).terminals(),
    );
    let required = Relaxation::new(&stricter, Prices::LEAST_COST).terminals();
    (stricter, required)
}

fn solve_greedily(tree: &Tree, search: &mut Search<Terminals>) {
    let problem = search.problem;
    let (stricter, required) = meet_demands(tree, problem);
    let (totals, terminals) = greedy::complete(&stricter, problem, &required);
    search.offer(totals, || terminals);
    // If the number of cases is the limit, the greedy choice is the heaviest path.
    let mut counted = Search::new(problem, search.deadline);
    exact::solve_by_counting(&stricter, &mut counted);
    if problem.groups.is_empty() {
        search.raise_bound(counted.bound());
    }
    search.adopt(counted);
    search.raise_bound(best_relaxation(tree, problem).bound_beyond(problem, -1));
}

fn solve_exactly(tree: &Tree, search: &mut Search<Terminals>) {
    let problem = search.problem;
    let mut ungrouped = Search::new(problem, search.deadline);
    exact::solve(tree, &mut ungrouped);
    search.raise_bound(ungrouped.bound());
    match &ungrouped.best {
        Some((_, terminals)) if !groups::are_met(tree, problem, terminals) => {
            let mut stricter = Search::new(problem, search.deadline);
            exact::solve(&groups::require_one_of_each(tree, problem, terminals), &mut stricter);
            search.adopt(stricter);
            solve_greedily(tree, search);
        }
        _ => search.adopt(ungrouped),
    }
}

/// Hands microlp only the nodes on which a plan that beats the best so far could differ from the
/// relaxation.
fn solve_program(tree: &Tree, search: &mut Search<Terminals>) {
    let problem = search.problem;
    let relaxation = best_relaxation(tree, problem);
    let allowance = relaxation.allowance(problem, search.cutoff());
    let losses = Neighbourhood::new(&relaxation).losses();
    let choice = |&(covered, omitted): &(Profit, Profit)| Choice {
        may_cover: covered <= allowance,
        may_omit: omitted <= allowance,
    };
    let mut choices: IdVec<_, _> = losses.iter().map(choice).collect();
    // Branches without gain or demands are left out too.
    let mut is_useful = IdVec::filled(false, choices.len());
    for place in tree.places().rev() {
        let node = tree.node(place);
        let is_wanted =
            node.gain > 0 && problem.goal != Goal::Reach(0) || !problem.groups_at(place).is_empty();
        is_useful[place] |= is_wanted || node.required;
        is_useful[node.parent] |= is_useful[place];
    }
    for place in tree.places() {
        let parent = tree.node(place).parent;
        let leads_on = !tree.node(parent).can_end && parent != shape::ROOT;
        let may_cover = choices[parent].may_cover && (is_useful[place] || leads_on);
        choices[place].may_cover &= may_cover;
    }
    let seconds = search.deadline.remaining().as_secs_f64().ceil();
    let most = MAX_PROGRAM_NODES.min((QUICK_NODES * seconds.sqrt()) as usize);
    if choices.iter().filter(|choice| choice.may_cover).count() <= most {
        ilp::subtree::solve(tree, |place| choices[place], u64::MAX, search);
    }
}

/// Among the plans as good as the best, looks briefly for more confidence or less cost.
fn break_ties(tree: &Tree, search: &mut Search<Terminals>) {
    const MAX_NODES: usize = 300;
    let Some((best, _)) = search.best.as_ref().filter(|_| tree.nodes.len() <= MAX_NODES) else {
        return;
    };
    let converse = search.problem.converse(*best);
    let mut ties = Search::new(&converse, search.deadline);
    ties.offer(*best, Vec::new);
    ilp::subtree::solve(tree, |_| Choice::FREE, 500, &mut ties);
    search.adopt(ties);
}

fn best_relaxation<'t>(tree: &'t Tree, problem: &Problem) -> Relaxation<'t> {
    let mut relaxation = Relaxation::new(tree, Prices::LEAST_COST);
    relaxation.find_prices(problem);
    if problem.max_cases.is_some() {
        relaxation.find_case_price(problem, |_, _| ());
    }
    relaxation
}
