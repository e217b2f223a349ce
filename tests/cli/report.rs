//! `scentree report`
