//! Finds a column by its name or its role, or asks for it.

use super::roles;
use super::source::Source;
use super::time::Form;
use crate::base::diagnostic::{Diagnostic, did_you_mean};
use crate::base::sheet::{is_same_name, listed};

pub(super) fn named(source: &Source, name: &str) -> Result<usize, Diagnostic> {
    let (columns, file) = (&source.columns, source.first());
    match &roles::called(columns, name)[..] {
        [column] => Ok(number(source, column)),
        [] => {
            let all = || format!("the columns are {}", listed(columns));
            let help = did_you_mean(name, columns).unwrap_or_else(all);
            Err(file.with_lists(file.error(format!("there is no column `{name}`")).with_help(help)))
        }
        several => {
            let error = file.error(format!("`{name}` could be {}", list(several)));
            Err(error.with_help("write its name exactly, or rename one of them"))
        }
    }
}

/// The column of this name, or else the columns that it joins by `+`.
pub(super) fn joined(source: &Source, name: &str) -> Result<Vec<usize>, Diagnostic> {
    let whole = || named(source, name).map(|column| vec![column]);
    if source.columns.iter().any(|it| it == name) {
        return whole();
    }
    let parts: Result<_, _> = name.split('+').map(|part| named(source, part.trim())).collect();
    parts.or_else(|error| whole().map_err(|_| error))
}

/// The one column that was found for a flag. Several are a question for the user.
pub(super) fn only(
    source: &Source,
    flag: &str,
    found: Vec<&String>,
) -> Result<Option<usize>, Diagnostic> {
    match found[..] {
        [] => Ok(None),
        [column] => Ok(Some(number(source, column))),
        _ => Err(question(source, flag, &format!("it could be {}", list(&found)))),
    }
}

/// The question for a column that has no usual name.
pub(super) fn ask(source: &Source, flag: &str) -> Diagnostic {
    let columns = format!("the columns are {}", listed(&source.columns));
    source.first().with_lists(question(source, flag, &columns))
}

fn question(source: &Source, flag: &str, choices: &str) -> Diagnostic {
    let or = match flag {
        "time" => ", join two with `--time DATE+TIME`, or keep the file's order with `--time none`",
        _ => "",
    };
    let error = source.first().error(format!("cannot tell which column holds the {flag}"));
    error.with_help(format!("name it with `--{flag}`{or}; {choices}"))
}

/// The columns of the date and of the time. Unless the user named them, it is an error if another
/// column might order the rows better than the column found, or than the order of the file.
/// Rows that are in order already get only the time of the object around them.
pub(super) fn find_time(
    source: &Source,
    given: Option<&str>,
    taken: &[usize],
    is_ordered: bool,
) -> Result<(Option<usize>, Option<usize>), Diagnostic> {
    let (columns, form) = (&source.columns, |it: usize| Form::of(&source.examples[it]));
    // That time orders no rows, but tells which sessions are the latest.
    let outer = roles::outer_time(columns).map(|it| number(source, it));
    let outer =
        outer.filter(|&it| form(it) == Form::UnixTime || Form::is_iso(&source.examples[it]));
    let found = match given.map(|name| joined(source, name)).transpose()?.as_deref() {
        Some(&[date, time]) => return Ok((Some(date), Some(time))),
        Some(&[time]) => Some(time),
        Some(_) => return Err(question(source, "time", "more than two cannot be joined")),
        None if is_ordered => return Ok((None, outer)),
        None => only(source, "time", roles::time(columns))?,
    };
    let is_other =
        |&it: &usize| !taken.contains(&it) && Some(it) != found && !roles::is_outer(&columns[it]);
    let others = || (0..columns.len()).filter(is_other);
    let own = found.filter(|it| !taken.contains(it)).map(form);
    // `Start Time` has its date in `Start Date`.
    let date_name = found.map_or("", |it| &columns[it]).to_lowercase().replace("time", "date");
    let called = |name| others().find(|&it| is_same_name(&columns[it], name));
    let date = [&date_name, "date", "event_date", "day"].into_iter().find_map(called);
    let is_candidate = |&column: &usize| {
        let form = form(column);
        let is_finer = matches!(form, Form::TimeOfDay | Form::Moment);
        match own {
            None => is_finer || form == Form::Date,
            Some(Form::Number) => is_finer || form == Form::Date || Some(column) == date,
            Some(Form::Date) => is_finer || is_same_name(&columns[column], "hour"),
            Some(_) => false,
        }
    };
    if given.is_none() && others().any(|it| is_candidate(&it)) {
        let candidates = found.into_iter().chain(others().filter(is_candidate));
        let candidates: Vec<_> = candidates.map(|it| &columns[it]).collect();
        return Err(question(source, "time", &format!("it could be {}", list(&candidates))));
    }
    Ok((date.filter(|_| own == Some(Form::TimeOfDay)), found.or(outer)))
}

fn number(source: &Source, column: &String) -> usize {
    source.columns.iter().take_while(|it| *it != column).count()
}

fn list(columns: &[&String]) -> String {
    listed(&columns.iter().map(|&it| it.clone()).collect::<Vec<_>>())
}
