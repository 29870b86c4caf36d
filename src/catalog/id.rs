//! A two-byte id for a query. It is cheap to copy and to sort, and dereferences to the query's row.

use std::collections::HashMap;
use std::fmt;
use std::ops::Deref;
use std::sync::LazyLock;

use super::queries::SECTIONS;
use super::{Query, Scope, Section};

/// A query's place in the catalog. Ids sort in the order of display.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct QueryId {
    section: u8,
    row: u8,
}

/// The id of a query, looked up while compiling, so that a wrong name does not build.
macro_rules! query {
    ($name:literal) => {
        const { $crate::catalog::QueryId::while_compiling($name) }
    };
}
pub(crate) use query;

impl QueryId {
    /// The one query that is asked of a built kernel. Its failure is that of the context or the build.
    pub const OF_KERNEL: Self = query!("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE");

    /// Every query of a platform or a device, in the order of display.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..SECTIONS.len() as u8).flat_map(Self::in_section)
    }

    fn in_section(section: u8) -> impl Iterator<Item = Self> {
        let rows = SECTIONS[usize::from(section)].queries.len() as u8;
        (0..rows).map(move |row| Self { section, row })
    }

    pub fn all_names() -> impl Iterator<Item = &'static str> {
        Self::all().map(|id| id.row().name)
    }

    pub fn in_scope(scope: Scope) -> impl Iterator<Item = Self> {
        Self::all().filter(move |id| id.scope() == scope)
    }

    /// The query with exactly this name or alias.
    pub fn named(name: &str) -> Option<Self> {
        static BY_NAME: LazyLock<HashMap<&str, QueryId>> = LazyLock::new(|| {
            QueryId::all()
                .flat_map(|id| id.names().map(move |name| (name, id)))
                .collect()
        });
        BY_NAME.get(name).copied()
    }

    /// The lookup behind [`query!`]. It uses `while` because a `const fn` cannot use iterators.
    pub const fn while_compiling(name: &str) -> Self {
        let mut section = 0;
        while section < SECTIONS.len() {
            let mut row = 0;
            while row < SECTIONS[section].queries.len() {
                if SECTIONS[section].queries[row]
                    .name
                    .eq_ignore_ascii_case(name)
                {
                    return Self {
                        section: section as u8,
                        row: row as u8,
                    };
                }
                row += 1;
            }
            section += 1;
        }
        panic!("the catalog has no query of this name")
    }

    pub fn row(self) -> &'static Query {
        &self.section().queries[usize::from(self.row)]
    }

    pub fn section(self) -> &'static Section {
        SECTIONS[usize::from(self.section)]
    }

    pub fn scope(self) -> Scope {
        self.section().scope
    }
}

impl Deref for QueryId {
    type Target = Query;

    fn deref(&self) -> &Query {
        self.row()
    }
}

impl fmt::Debug for QueryId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}
