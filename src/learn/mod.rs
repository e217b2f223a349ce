//! Models from usage logs.
