//! The starter models, each with the kind of system that it is for.

use std::path::Path;

#[derive(Clone, Copy)]
pub(super) struct Starter {
    pub model: &'static str,
    /// The name and the text of a file that goes beside the model.
    pub companion: Option<(&'static str, &'static str)>,
    /// What messages call that file.
    pub role: &'static str,
    /// Keys of a project's `system`, which are flags of `run` too. `None` stands for the companion.
    system: &'static [(&'static str, Option<&'static str>)],
}

pub(super) const STARTERS: [(&str, Starter); 3] = [
    (
        "rules",
        Starter {
            model: include_str!("model.yaml"),
            companion: Some(("rules.yaml", include_str!("rules.yaml"))),
            role: "a stand-in for your system",
            system: &[("rules", None)],
        },
    ),
    (
        "service",
        Starter {
            model: include_str!("service.yaml"),
            companion: None,
            role: "",
            system: &[("base_url", Some("http://localhost:8000"))],
        },
    ),
    (
        "chat",
        Starter {
            model: include_str!("chat.yaml"),
            companion: Some(("setup.json", include_str!("setup.json"))),
            role: "the bot's instructions and tools",
            system: &[("chat", Some("http://localhost:8000/v1")), ("chat_setup", None)],
        },
    ),
];

impl Starter {
    /// The keys and their values, spelt by `spell`. `None` if the companion is needed and missing.
    pub fn system(
        &self,
        companion: Option<&Path>,
        spell: fn(&Path) -> String,
    ) -> Option<Vec<(&'static str, String)>> {
        let value = |fixed: Option<&str>| fixed.map(str::to_owned).or(companion.map(spell));
        self.system.iter().map(|&(key, fixed)| Some((key, value(fixed)?))).collect()
    }
}
