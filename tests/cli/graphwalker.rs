//! graphwalker
