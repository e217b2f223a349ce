//! Heuristic, abstraction and strategic rules.

use jiff::Timestamp;

use super::conditions::{condition, formula};
use crate::base::expr::Expr;
use crate::base::xml::{Element, Read};
use crate::run::rules::{Action, Builder, Points, Rule};

pub(super) fn read(slice: Element, builder: &mut Builder) -> Read<()> {
    match (slice.tag(), slice.get("type"), slice.get("active")) {
        ("KnowledgeSlice", Some("RuleComplex"), None | Some("true")) => {}
        ("KnowledgeSlice", Some("RuleComplex"), Some(_)) => {
            return Err(slice.unsupported("attribute", "active"));
        }
        (tag, kind, _) => return Err(slice.unsupported("kind of knowledge", kind.unwrap_or(tag))),
    }
    let [action, when, context, exception] =
        slice.parts(["Action", "Condition", "Context", "Exception"])?;
    let when = slice.needs(when, "Condition")?;
    let rule = Rule {
        actions: actions(slice.needs(action, "Action")?)?,
        condition: match context {
            Some(it) => Expr::All(vec![condition(when, 1)?, condition(it.sole_child()?, 1)?]),
            None => condition(when, 0)?,
        },
        exception: exception.map(|exception| condition(exception.sole_child()?, 0)).transpose()?,
    };
    builder.rule(slice.get("ID"), rule).map_err(|error| slice.place(error))
}

fn actions(action: Element) -> Read<Vec<Action>> {
    let name =
        |part: Option<Element>, tag| Ok(action.needs(part, tag)?.attribute("name")?.to_owned());
    let actions: Vec<_> = match action.attribute("type")? {
        "ActionHeuristicPS" => {
            let [score, solution] = action.parts(["Score", "Diagnosis"])?;
            let score = action.needs(score, "Score")?.attribute("value")?;
            let points = Points::named(score).ok_or_else(|| action.unsupported("score", score))?;
            vec![Action::Score(name(solution, "Diagnosis")?, points)]
        }
        "ActionSetValue" | "ActionAddValue" => {
            let [question, list] = action.parts(["Question", "Values"])?;
            let (question, list) = (name(question, "Question")?, action.needs(list, "Values")?);
            let values =
                list.only(&["Value"])?.into_iter().map(values).collect::<Read<Vec<_>>>()?;
            values.into_iter().flatten().map(|it| Action::Set(question.clone(), it)).collect()
        }
        "ActionIndication" | "ActionNextQASet" => {
            let [targets] = action.parts(["TargetQASets"])?;
            let targets = action.needs(targets, "TargetQASets")?.only(&["QASet"])?;
            let ask = |target| name(Some(target), "QASet").map(Action::Ask);
            targets.into_iter().map(ask).collect::<Read<_>>()?
        }
        other => return Err(action.unsupported("action", other)),
    };
    if actions.is_empty() { Err(action.error("this action does nothing")) } else { Ok(actions) }
}

fn values(value: Element) -> Read<Vec<Expr>> {
    let name = |element: Element| element.attribute("name").map(|it| Expr::Text(it.into()));
    let one = match value.attribute("type")?.to_ascii_lowercase().as_str() {
        "mcanswer" => return value.only(&["choice"])?.into_iter().map(name).collect(),
        "answer" | "answerchoice" | "text" => name(value)?,
        "num" => Expr::Number(value.number(value.attribute("name")?)?),
        "date" => {
            let milliseconds = value.attribute("name")?.parse().ok();
            let date = milliseconds.and_then(|it| Timestamp::from_millisecond(it).ok());
            let date = date.ok_or_else(|| value.error("this date is no count of milliseconds"))?;
            Expr::Text(date.to_string())
        }
        "evaluatable" => formula(value.sole_child()?, 0)?,
        _ => return Err(value.unsupported("type of value", value.attribute("type")?)),
    };
    Ok(vec![one])
}
