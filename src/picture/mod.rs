//! Diagrams and charts, as SVG and DOT.
