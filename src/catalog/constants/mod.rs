//! The named constants of the registry.
