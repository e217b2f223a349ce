//! Names and ids, end to end in one string: a large model has millions.

/// Where a text lies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    start: u32,
    end: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Texts(String);

impl Texts {
    /// The limits on files and aliases keep the whole within 32 bits.
    pub fn add(&mut self, text: &str) -> Span {
        let start = self.0.len() as u32;
        self.0.push_str(text);
        Span { start, end: self.0.len() as u32 }
    }

    pub fn get(&self, span: Span) -> &str {
        &self.0[span.start as usize..span.end as usize]
    }
}
