//! The first page: a manager's questions, each with its answer.

use std::time::SystemTime;

use super::{Overview, trend};
use crate::base::diagnostic::{capitalised, excerpt, in_a_list, some_of};
use crate::base::page::{Block, Part};
use crate::base::table::{Cell, figure};
use crate::plan::{Tradeoff, TradeoffRow};
use crate::project::time::day_of;
use crate::report::features::Features;
use crate::report::words::{self, Precision};
use crate::report::{notes, status};
use crate::score::TOLERANCE;

const MAX_CAVEATS: usize = 5;

pub(super) fn blocks(overview: &Overview) -> Vec<Block> {
    let (briefing, precision) = (overview.briefing, overview.precision());
    let (status, model) = (briefing.status, briefing.status.scores.scenarios.model);
    let subject = if model.what_ifs.is_empty() { "test report" } else { "a what-if" };
    let verdict = briefing.verdict();
    let part = |part: Part| {
        let share = part.share.number().filter(|&share| share > 0.0)?;
        let text = if part.name == "passed" {
            precision.confidence(share)
        } else {
            precision.share(share)
        };
        Some(Part { share: Cell::worded(share, text, "0.00%"), ..part })
    };
    let answers = [
        ("What should we do?", Some(briefing.advice(precision))),
        ("What changed?", trend::sentence(briefing, precision)),
        ("Are the criteria met?", briefing.criteria_in_words(precision)),
        ("What is still at risk?", Some(risk(overview, precision))),
        ("Mend or test?", mend_or_test(overview, precision)),
        (
            "What would more time buy?",
            briefing.curve.as_ref().map(|it| offers(overview, it, precision)),
        ),
        ("What to keep in mind", Some(caveats(overview, precision))),
    ];
    vec![
        Block::Title(format!("{}: {subject}", words::name(model.name().unwrap_or("Model")))),
        Block::Text(byline(overview)),
        Block::Verdict(verdict.tone, verdict.text, briefing.worst_failure().unwrap_or_default()),
        Block::Lead(confidence(overview, precision)),
        Block::Bar(status::parts(status).into_iter().filter_map(part).collect()),
        Block::Facts(
            answers.into_iter().filter_map(|(label, text)| Some((label, text?))).collect(),
        ),
    ]
}

fn byline(overview: &Overview) -> String {
    let (ledger, model) =
        (&overview.briefing.status.ledger, overview.briefing.status.scores.scenarios.model);
    let build = ledger.newest_build().map(|build| format!("for build {}", words::name(build)));
    let newest = ledger.sources.iter().map(|source| source.time).max();
    let evidence = newest.map(|time| format!(" The newest results are from {}.", day_of(time)));
    let what_if =
        (!model.what_ifs.is_empty()).then(|| format!(" It supposes {}.", notes::what_ifs(model)));
    let [evidence, what_if] = [evidence, what_if].map(Option::unwrap_or_default);
    let build = build.unwrap_or("with no build named".into());
    format!("Written on {}, {build}.{evidence}{what_if}", day_of(SystemTime::now()))
}

fn confidence(overview: &Overview, precision: Precision) -> String {
    let (status, today) = (overview.briefing.status, overview.next.trust().sensitivity.today);
    let [value, low, high, ceiling] =
        [status.confidence(), today.low, today.high, status.ceiling()]
            .map(|it| precision.confidence(it));
    let range = if low == high {
        String::new()
    } else {
        format!(" ({low} to {high} if the model's estimates are off)")
    };
    let most = if ceiling == "100%" { String::new() } else { format!(", of a possible {ceiling}") };
    let parts = [
        (status.assumed(), "that no test has earned"),
        (status.carried(), "from tests of earlier builds"),
    ];
    let parts = parts.into_iter().filter(|it| it.0 > TOLERANCE);
    let parts = in_a_list(parts.map(|(share, what)| format!("{} {what}", precision.points(share))));
    let parts = if parts.is_empty() { parts } else { format!(" It includes {parts}.") };
    format!("The confidence is {value}{range}{most}.{parts}")
}

fn risk(overview: &Overview, precision: Precision) -> String {
    let (status, scores) = (overview.briefing.status, overview.briefing.status.scores);
    let open =
        scores.scenarios.ids().map(|node| (node, scores.gain(node) * (1.0 - status.earned(node))));
    let (features, at_risk) = (Features::of(scores, open), status.at_risk());
    let valuation = scores.valuation();
    let amount = |share| match valuation.zip(scores.at_risk(share, 0.0).exposure) {
        Some((valuation, exposure)) => valuation.sum(exposure),
        None => precision.share(share),
    };
    let parts = features
        .0
        .iter()
        .take(3)
        .map(|&(name, share)| format!("{} ({})", words::name(name), amount(share)));
    let most = match features.0.len() {
        0 => return "Everything that has a stake has passed.".into(),
        1 => format!("All of it is in {}.", words::name(features.0[0].0)),
        2 | 3 => format!("It is in {}.", in_a_list(parts)),
        _ => format!("The largest parts are {}.", in_a_list(parts)),
    };
    let Some((valuation, exposure)) = valuation.zip(at_risk.exposure) else {
        let open = precision.share(1.0 - status.confidence() - status.unassigned());
        let why = match scores.scenarios.model.money {
            Some(_) => "Only the measure `risk` can put that in money.",
            None => "The stakes are not given in money.",
        };
        return format!("{open} of what is at stake has not passed. {most} {why}");
    };
    let loss = at_risk.expected_loss.zip(valuation.money.fault_rate).map(|(loss, rate)| {
        let (loss, rate) = (valuation.each_period(loss), figure(rate * 100.0));
        let failing =
            if overview.briefing.failures.count > 0 { "all that fails, and " } else { "" };
        format!("\nThe expected loss is {loss}: {failing}an estimated {rate}% of what is untested.")
    });
    let exposure = valuation.each_period(exposure);
    format!(
        "The exposure is {exposure}: the stakes of all that has not passed. {most}{}",
        loss.unwrap_or_default()
    )
}

fn mend_or_test(overview: &Overview, precision: Precision) -> Option<String> {
    let (briefing, scores) = (overview.briefing, overview.briefing.status.scores);
    let failures = &briefing.failures;
    if failures.count == 0 {
        return Some("No failure is known, so there is nothing to mend.".into());
    }
    let loss = |share, failing| scores.at_risk(share, failing).expected_loss;
    let saving = |share, failing| {
        let amounts = scores.valuation().zip(loss(share, failing));
        amounts.map_or(String::new(), |(it, loss)| {
            format!(" and saves an expected {}", it.each_period(loss))
        })
    };
    let (share, blocks) = (failures.share, failures.blocks);
    let unblocks = (blocks > TOLERANCE).then(|| {
        let exposure = scores.valuation().zip(scores.at_risk(blocks, 0.0).exposure);
        let exposure = exposure.map_or(String::new(), |(it, sum)| {
            format!(", with an exposure of {}", it.each_period(sum))
        });
        format!(" It also lets tests reach another {}{exposure}.", precision.points(blocks))
    });
    let mending = format!(
        "adds {} of confidence{}.{}",
        precision.points(share),
        saving(share, share),
        unblocks.unwrap_or_default()
    );
    let curve = briefing.curve.as_ref()?;
    let gain = curve.rows.last()?.confidence - curve.rows[0].confidence;
    if gain <= TOLERANCE {
        return Some(format!("Mend. That {mending} No new case adds anything until then."));
    }
    let is_mending_better = match loss(share, share).zip(loss(gain, 0.0)) {
        Some((mending, testing)) => mending >= testing,
        None => share + blocks >= gain,
    };
    let lead = match is_mending_better {
        true => "Mend first. That",
        false => "Do both, since testing adds more. Mending",
    };
    let (points, saving) = (precision.points(gain), saving(gain, 0.0));
    Some(format!("{lead} {mending} Writing every possible case adds {points}{saving}."))
}

fn offers(overview: &Overview, curve: &Tradeoff, precision: Precision) -> String {
    let briefing = overview.briefing;
    let outcome = |curve: &Tradeoff, index: usize| {
        let (row, features) =
            (&curve.rows[index], Features::of_plan(curve.scores, &curve.contents[index]));
        let exposure = curve.scores.valuation().zip(curve.at_risk(row).exposure);
        let exposure = exposure
            .map_or(String::new(), |(it, sum)| format!(" and the exposure to {}", it.sum(sum)));
        format!(
            "the confidence to {}{exposure}, by testing {}",
            precision.confidence(row.confidence),
            features.in_words()
        )
    };
    let (start, mut lines) = (curve.rows[0].confidence, Vec::new());
    let unmended =
        if briefing.failures.count > 0 { " None of this counts the mending." } else { "" };
    if precision.confidence(start) != precision.confidence(briefing.status.confidence()) {
        let start = precision.confidence(start);
        let lacks_checks = overview
            .next
            .plan
            .as_ref()
            .is_some_and(|it| it.checkable < it.confidence() - TOLERANCE);
        let checks = if lacks_checks { " and each step has a check" } else { "" };
        let when = if briefing.failures.blocks > TOLERANCE {
            "After the mending, running"
        } else {
            "Running"
        };
        lines.push(format!(
            "{when} the cases that exist brings the confidence to {start}, if they pass{checks}."
        ));
    }
    for (offers, index) in
        briefing.offers.iter().flat_map(|it| (1..it.rows.len()).map(move |at| (it, at)))
    {
        let TradeoffRow { budget, cases, .. } = offers.rows[index];
        let time = budget.and_then(|it| words::effort(it, &offers.costs)).unwrap_or_default();
        let (time, s) = (time.replace(' ', " more "), if time.ends_with('s') { "" } else { "s" });
        let price = curve.scores.valuation().zip(budget.and_then(|it| offers.costs.as_money(it)));
        let time = price.map_or(time.clone(), |(valuation, price)| {
            format!("{time} ({})", valuation.sum(price))
        });
        lines.push(match cases {
            0 => format!("{time} buy{s} no whole case."),
            _ => format!("{time} bring{s} {}.", outcome(offers, index)),
        });
    }
    let cases =
        |at: usize| words::new_cases(curve.rows[at].cases, curve.rows[at].cost, &curve.costs);
    let knee = curve.knee().filter(|_| briefing.offers.is_none());
    lines.extend(
        knee.map(|knee| format!("Writing {} brings {}.", cases(knee), outcome(curve, knee))),
    );
    lines.push(match curve.rows.len() - 1 {
        0 if briefing.failures.blocks > TOLERANCE => {
            "No new case adds anything before the mending.".into()
        }
        0 => {
            "No new case would add anything, since every event that a case can reach has its test."
                .into()
        }
        top if knee.is_some() || briefing.offers.is_some() => {
            format!(
                "New cases reach at most {}, with {}.{unmended}",
                precision.confidence(curve.rows[top].confidence),
                cases(top)
            )
        }
        top => format!(
            "All that is left takes {}, and brings {}.{unmended}",
            cases(top),
            outcome(curve, top)
        ),
    });
    lines.join("\n")
}

/// What the figure means, and whatever would make a reader trust it too much.
fn caveats(overview: &Overview, precision: Precision) -> String {
    let status = overview.briefing.status;
    let meaning = "Confidence is the share of what is at stake that passing tests have exercised. \
                   It is not the chance that the system has no faults.";
    let pairs = status.levels().map(|it| it.shares()[1]).filter(|_| status.confidence() > 0.0);
    let possible = status.confidence() / status.ceiling().max(f64::MIN_POSITIVE);
    let (model, raised) = (status.scores.scenarios.model, &status.scores.stakes.raised);
    let unpriced = status.scores.valuation().is_some() && !raised.is_empty();
    let (low, criteria) =
        (overview.next.trust().sensitivity.today.low, &overview.briefing.criteria);
    let wanted = criteria.iter().filter(|it| it.is_met).find_map(|it| it.confidence_above(low));
    let own = [
        unpriced.then(|| {
            let ids = some_of(raised.iter().map(|&it| excerpt(&model.event_id(it), 60)), raised.len());
            format!("Some events have no impact, and so count for almost nothing: {ids}.")
        }),
        wanted.map(|it| format!("If the estimates are off, it may be below the {} that is asked for.", precision.confidence(it))),
        pairs.map(|it| format!("Of the orders in which two events can happen, {} have passed.", precision.confidence(it))),
        (status.unassigned() > TOLERANCE).then(|| {
            let possible = precision.confidence(possible);
            format!("The measure `importance` gives part of the whole to no event, so read it as {possible} of what is possible.")
        }),
    ];
    let others = status::caveats(status, &|share| precision.share(share));
    let others = others.into_iter().map(|text| capitalised(&excerpt(&text, 240)) + ".");
    let lines = others.chain(own.into_iter().flatten()).take(MAX_CAVEATS);
    lines.fold(meaning.to_owned(), |all, line| format!("{all} {line}"))
}
