//! Diagrams and charts as SVG, and diagrams as DOT. Nothing here knows about models or suites.

mod canvas;
mod chart;
mod diagram;
mod dot;
mod layout;
mod pages;
mod svg;
mod text;
mod tone;

pub(crate) use chart::{Axis, COLOURS, Chart, Series, Stroke};
pub(crate) use diagram::{Diagram, Edge, Node};
pub(crate) use pages::Page;
pub(crate) use tone::Tone;
