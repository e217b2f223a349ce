//! `scentree goals`
