//! The questions, containers and solutions of `basic.xml`.

use foldhash::HashSet;

use crate::base::xml::{Element, Errors, Read};
use crate::run::rules::{Builder, Input};
use crate::suite::script::InputType;

/// Properties that give a question an initial value, which is not supported. Any other property
/// that is not read below affects only the display.
const REFUSED_PROPERTIES: [&str; 3] = ["init", "default", "default_value"];

/// Declares the questions, containers and solutions. Returns the element with the file's own rules.
pub(super) fn read<'x>(
    basic: Element<'x>,
    builder: &mut Builder,
    errors: &Errors,
) -> Option<Element<'x>> {
    let tags = [
        "QASets",
        "Diagnoses",
        "InitQuestions",
        "KnowledgeSlices",
        "infoStore",
        "rootQASet",
        "rootSolution",
    ];
    let [sets, solutions, opening, slices, ..] = errors.attempt(|| basic.parts(tags))?;
    let each = |list: Option<Element<'x>>| list.into_iter().flat_map(Element::children);
    let is_abstract =
        |set: &Element| property(*set, "abstractionQuestion").is_some_and(|it| it.text() == "true");
    let unasked: HashSet<_> =
        each(sets).filter(is_abstract).filter_map(|set| set.get("name")).collect();
    for set in each(sets) {
        errors.attempt(|| {
            let declared = match set.tag() {
                // A text that is shown, and takes no answer.
                "Question" if set.get("type") == Some("Info") => {
                    builder.group(set.attribute("name")?, Vec::new())
                }
                "Question" => builder.input(set.attribute("name")?, question(set)?),
                "QContainer" => builder.group(set.attribute("name")?, members(set, &unasked)?),
                _ => return Err(set.unsupported_tag()),
            };
            declared.map_err(|error| set.place(error))
        });
    }
    for solution in each(solutions) {
        errors.attempt(|| {
            let declared = builder.solution(solution.attribute("name")?, apriori(solution)?);
            declared.map_err(|error| solution.place(error))
        });
    }
    builder.open_with_nothing();
    for set in each(opening) {
        errors.attempt(|| builder.open_with(set.attribute("name")?).map_err(|it| set.place(it)));
    }
    slices
}

fn properties(owner: Element<'_>) -> impl Iterator<Item = (&str, Element<'_>)> {
    let entries =
        owner.children().filter(|child| child.tag() == "infoStore").flat_map(Element::children);
    entries.map(|entry| (entry.get("property").unwrap_or_default(), entry))
}

fn property<'x>(owner: Element<'x>, name: &str) -> Option<Element<'x>> {
    properties(owner).find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, entry)| entry)
}

/// A question's own children are asked only when a rule indicates them, so they are not read.
fn question(question: Element) -> Read<Input> {
    let [answers, ..] =
        question.parts(["Answers", "Children", "infoStore", "Intervals", "Costs"])?;
    if let Some((name, entry)) =
        REFUSED_PROPERTIES.iter().find_map(|name| Some((name, property(question, name)?)))
    {
        return Err(entry.unsupported("property", name));
    }
    let answers = answers.map_or(Ok(Vec::new()), |answers| answers.only(&["Answer"]))?;
    let values = answers.iter().map(|answer| answer.attribute("name").map(str::to_owned));
    let mut values = values.collect::<Read<Vec<_>>>()?;
    let is_plain =
        |value: &String| ["yes", "no"].iter().any(|word| value.eq_ignore_ascii_case(word));
    let kind = match question.attribute("type")? {
        "YN" if values.iter().all(is_plain) => {
            values.clear();
            InputType::YesNo
        }
        "OC" | "YN" => InputType::OneChoice,
        "MC" => InputType::MultipleChoice,
        "Num" => InputType::Numeric,
        "Text" => InputType::Text,
        "Date" => InputType::Date,
        other => return Err(question.unsupported("type of question", other)),
    };
    let range = property(question, "range").and_then(|entry| entry.children().next());
    let bound = |name| range.and_then(|range| range.number(range.get(name)?).ok());
    Ok(Input { kind, values, min: bound("lower"), max: bound("upper") })
}

fn members(container: Element, unasked: &HashSet<&str>) -> Read<Vec<String>> {
    let [children, _] = container.parts(["Children", "infoStore"])?;
    let names =
        children.into_iter().flat_map(Element::children).map(|child| child.attribute("name"));
    let names = names.collect::<Read<Vec<_>>>()?;
    Ok(names.into_iter().filter(|name| !unasked.contains(name)).map(str::to_owned).collect())
}

/// d3web stores the a-priori value as a 32-bit float, and the rounding shows in its scores.
fn apriori(solution: Element) -> Read<f64> {
    solution.parts(["Children", "infoStore"])?;
    if let Some(probability) = solution.get("aPriProb") {
        return Err(solution.unsupported("a-priori probability", probability));
    }
    let Some(entry) = property(solution, "apriori") else { return Ok(1.0) };
    let value = entry.number(entry.text())? as f32;
    if value.is_finite() { Ok(value.into()) } else { Err(entry.error("`apriori` is too large")) }
}
