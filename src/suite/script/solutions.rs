//! Sets of rated solutions.

use std::fmt;
use std::sync::Arc;

use foldhash::HashSet;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::rating::{Rating, Written};
use crate::base::diagnostic::excerpt;
use crate::base::format::Node;

/// Sorted by name. Names and whole sets are shared, since a large run has millions of ratings.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Solutions(Arc<Vec<(Arc<str>, Rating)>>);

/// The names of the solutions that a file has had so far.
#[derive(Default)]
pub(crate) struct Names(HashSet<Arc<str>>);

impl Names {
    fn shared(&mut self, name: &str) -> Arc<str> {
        self.0.get(name).cloned().unwrap_or_else(|| {
            let name = Arc::from(name);
            self.0.insert(Arc::clone(&name));
            name
        })
    }
}

impl Solutions {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Arc<str>, &Rating)> {
        self.0.iter().map(|(name, rating)| (name, rating))
    }

    pub fn get(&self, name: &str) -> Option<&Rating> {
        self.position(name).ok().map(|index| &self.0[index].1)
    }

    pub fn insert(&mut self, name: Arc<str>, rating: Rating) {
        match self.position(&name) {
            Ok(index) => Arc::make_mut(&mut self.0)[index].1 = rating,
            Err(index) => Arc::make_mut(&mut self.0).insert(index, (name, rating)),
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&Rating) -> bool) {
        Arc::make_mut(&mut self.0).retain(|(_, rating)| keep(rating));
    }

    /// The solutions that are rated otherwise than `before`, or in only one of the two.
    pub fn changes<'a>(&'a self, before: &'a Self) -> impl Iterator<Item = &'a str> {
        let rerated = self.iter().filter(|(name, rating)| before.get(name) != Some(rating));
        let gone = before.iter().filter(|(name, _)| self.get(name).is_none());
        rerated.chain(gone).map(|(name, _)| &**name)
    }

    /// Removes from both sets the expected ratings that `derived` meets, and counts them.
    pub fn remove_met(&mut self, derived: &mut Self) -> usize {
        let is_met = |(name, rating): &mut (Arc<str>, Rating)| {
            derived.get(name).is_some_and(|it| rating.is_met_by(it))
        };
        let met = Arc::make_mut(&mut self.0).extract_if(.., is_met).collect::<Self>();
        Arc::make_mut(&mut derived.0).retain(|(name, _)| met.get(name).is_none());
        met.len()
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(other, _)| (**other).cmp(name))
    }

    pub fn read(node: Node, names: &mut Names) -> Self {
        if node.is_list() {
            return Self::listed(node.names());
        }
        if !node.is_map() {
            let help = "`expect` lists an expert system's solutions, as in `[name]` or `{name: rating}`; \
                        use `status` for an HTTP status, `output` for a text, or `verify` for a person";
            return node.mismatch("a map or a list of solutions", help).unwrap_or_default();
        }
        node.entries()
            .filter_map(|(name, node)| Some((names.shared(name), Rating::read(node)?)))
            .collect()
    }

    /// Reads the `solutions` of a reply, or says why it cannot.
    pub fn from_json(value: &Value) -> Result<Self, String> {
        let quoted = |value: &Value| excerpt(&value.to_string(), 60);
        match value {
            Value::Null => Ok(Self::default()),
            Value::Array(names) if names.iter().all(Value::is_string) => {
                Ok(Self::listed(names.iter().filter_map(Value::as_str)))
            }
            Value::Object(ratings) => {
                let rated = |(name, value): (&String, &Value)| match Rating::from_json(value) {
                    Some(rating) => Ok((name.trim().into(), rating)),
                    None => Err(format!("`{name}` has {}, which is not a rating", quoted(value))),
                };
                ratings.iter().map(rated).collect()
            }
            _ => Err(format!("`solutions` is {}, not a map of ratings", quoted(value))),
        }
    }

    fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        names.into_iter().map(|name| (name.trim().into(), Rating::named("established"))).collect()
    }
}

/// Of two ratings for one name, the first stays.
impl FromIterator<(Arc<str>, Rating)> for Solutions {
    fn from_iter<I: IntoIterator<Item = (Arc<str>, Rating)>>(ratings: I) -> Self {
        let mut ratings: Vec<_> = ratings.into_iter().collect();
        if !ratings.is_sorted_by(|a, b| a.0 < b.0) {
            ratings.sort_by(|a, b| a.0.cmp(&b.0));
            ratings.dedup_by(|a, b| a.0 == b.0);
        }
        Self(ratings.into())
    }
}

impl fmt::Display for Solutions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("no solution");
        }
        let pairs: Vec<_> = self.iter().map(|(name, rating)| format!("{name}: {rating}")).collect();
        f.write_str(&pairs.join(", "))
    }
}

impl Serialize for Solutions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(name, rating)| (name, Written(rating))))
    }
}
